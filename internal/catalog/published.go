package catalog

import (
	"sync"
	"time"

	"sitelens/internal/encoder"
	"sitelens/internal/sources"
	"sitelens/internal/taxonomy"
	"sitelens/internal/treematch"
)

// Google is the name of the taxonomy behind the shopping tiers.
const Google = "google"

// storedFormat numbers the layout that outline.encode writes.
const storedFormat = 1

// Taxonomy is a loaded tree. Its index is built on first use.
type Taxonomy struct {
	tree  *taxonomy.Tree
	index func() (*treematch.Index, error)
}

func load(data []byte, kind treematch.Kind) (*Taxonomy, error) {
	tree, notes, err := decode(data)
	return &Taxonomy{tree, sync.OnceValues(func() (*treematch.Index, error) {
		enc, err := encoder.Load()
		if err != nil {
			return nil, err
		}
		return treematch.New(enc, tree, notes, kind), nil
	})}, err
}

// Sources defines the optional taxonomies.
func Sources() []sources.Source[*Taxonomy] {
	return []sources.Source[*Taxonomy]{
		published(readIPTC, treematch.News, sources.Info{
			Name: "iptc", Title: "IPTC Media Topics", Terms: "CC BY 4.0",
			URL: "https://cv.iptc.org/newscodes/mediatopic?format=json&lang=en-US",
		}),
		published(idAndPath(" - "), treematch.Products, sources.Info{
			Name: Google, Title: "Google product taxonomy", Terms: "none stated",
			URL: "https://www.google.com/basepages/producttype/taxonomy-with-ids.en-US.txt",
		}),
		published(idAndPath(" : "), treematch.Products, sources.Info{
			Name: "shopify", Title: "Shopify product taxonomy", Terms: "MIT",
			URL: "https://github.com/Shopify/product-taxonomy/releases/latest/download/categories.en.txt.gz",
		}),
		published(readMarketplace, treematch.Products, sources.Info{Name: "marketplace", Title: "A marketplace's category tree", Terms: "the marketplace's"}),
	}
}

func published(read format, kind treematch.Kind, info sources.Info) sources.Source[*Taxonomy] {
	info.Every, info.Format = 7*24*time.Hour, storedFormat
	return sources.Source[*Taxonomy]{
		Info: info,
		Convert: func(in *sources.Input) ([]byte, int, error) {
			var o outline
			data, err := in.Bytes()
			if err == nil {
				err = read(data, &o, in.Reject)
			}
			if err != nil {
				return nil, 0, err
			}
			return o.encode()
		},
		Load: func(data []byte) (*Taxonomy, error) { return load(data, kind) },
	}
}
