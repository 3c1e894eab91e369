package catalog

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/lookup"
	"sitelens/internal/sources"
	"sitelens/internal/sources/sourcestest"
	"sitelens/internal/store"
	"sitelens/internal/store/storetest"
	"sitelens/internal/testenv"
)

var publishedFiles = map[string]string{
	"iptc": "iptc/mediatopic-en-US-2025-03-31.json", "google": "google/taxonomy-with-ids.en-US.txt",
	"shopify": "shopify/categories.txt", "marketplace": "marketplace/amazon-browse-nodes-2013.txt",
}

func serviceOn(tb testing.TB, db *store.DB) *Service {
	tb.Helper()
	m := sourcestest.On(tb, db, nil)
	for _, source := range Sources() {
		sources.Register(m, source)
	}
	model, err := classify.Load()
	if err != nil {
		tb.Fatal(err)
	}
	s, err := New(Config{Model: model, Sources: m, Store: func(context.Context) (*store.DB, error) { return db, nil }})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func withPublished(tb testing.TB, names ...string) *Service {
	tb.Helper()
	s := serviceOn(tb, storetest.SQLite(tb))
	for _, name := range names {
		outcome, err := s.cfg.Sources.Import(tb.Context(), name, testenv.Shared(tb, "reference", "taxonomy", publishedFiles[name]))
		if err != nil || outcome.Rejected > 0 {
			tb.Fatal(name, err, outcome)
		}
	}
	return s
}

func classifyOne(tb testing.TB, lookups *lookup.Service, selection Selection, req lookup.Request) []classify.Category {
	tb.Helper()
	v, err := lookups.Visit(req)
	if err != nil {
		tb.Fatal(err)
	}
	result, _ := v.Categories(tb.Context())
	lists, err := selection.Classify(tb.Context(), v, result)
	if err != nil {
		tb.Fatal(err)
	}
	return lists[0]
}

func first(tb testing.TB, s *Service, account, name string, req lookup.Request) string {
	tb.Helper()
	selection, err := s.Select(tb.Context(), account, []string{name})
	if err != nil {
		tb.Fatal(err)
	}
	return classifyOne(tb, lookup.New(lookup.Config{Model: s.cfg.Model}), selection, req)[0].Path
}

func TestPublishedFiles(t *testing.T) {
	s := withPublished(t, "iptc", "google", "shopify", "marketplace")
	const kettle = "Stainless steel electric kettle\nBoils 1.7 litres of water for tea in three minutes."
	for _, c := range []struct {
		name       string
		categories int
		text, want string
	}{
		{"iptc", 1085, "The champion won the tennis final at Wimbledon in straight sets.", "sport > competition discipline > tennis"},
		{"google", 5595, kettle, "Electric Kettles"},
		{"shopify", 10595, kettle, "Electric Kettles"},
		{"marketplace", 38000, "Acoustic guitar with spruce top and steel strings", "Guitars"},
	} {
		tree, err := s.Tree(t.Context(), "", c.name)
		if err != nil || len(tree.Nodes()) < c.categories {
			t.Fatalf("%s has %d categories, %v; want %d", c.name, len(tree.Nodes()), err, c.categories)
		}
		if got := first(t, s, "", c.name, lookup.Request{Text: c.text}); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	outcome, err := withPublished(t).cfg.Sources.Import(t.Context(), "marketplace", testenv.Shared(t, "reference/taxonomy/marketplace/ebay-us-v134-leaves.json"))
	if err != nil || outcome.Entries < 15111 || outcome.Rejected > 0 {
		t.Errorf("leaves: %+v, %v", outcome, err)
	}
	if _, err := s.cfg.Sources.Import(t.Context(), "google", testenv.Shared(t, "reference/taxonomy", publishedFiles["iptc"])); err == nil {
		t.Error("another publisher's file was taken for Google's")
	}
}

func TestMarkupSaysWhatAVaguePageSells(t *testing.T) {
	s := withPublished(t, "google")
	const body = `<title>Aurora 2</title><p>Meet the Aurora 2. Order today, with free returns for thirty days and a warranty of two years on every purchase.</p>`
	for want, markup := range map[string]string{
		"Tents": `{"@type":"Product","name":"Aurora 2","category":"Camping > Tents"}`,
		"Headphones": `{"@type":"BreadcrumbList","itemListElement":[{"@type":"ListItem","name":"Home"},
			{"@type":"ListItem","item":{"name":"Audio"}},{"@type":"ListItem","name":"Headphones"}]}`,
	} {
		if got := first(t, s, "", "google", lookup.Request{HTML: `<script type="application/ld+json">` + markup + `</script>` + body}); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEBayTree(t *testing.T) {
	s := serviceOn(t, storetest.SQLite(t))
	sourcestest.Import(t, s.cfg.Sources, "marketplace", `{"rootCategoryNode":{"category":{"categoryId":"0","categoryName":"Root"},"childCategoryTreeNodes":[
		{"category":{"categoryId":"1","categoryName":"Garden"},"childCategoryTreeNodes":[{"category":{"categoryId":"7","categoryName":"Spades"}}]}]}}`)
	tree, _ := s.Tree(t.Context(), "", "marketplace")
	if node, _ := tree.ByID("7"); node.Path != "Garden > Spades" || node.ParentID != "1" {
		t.Errorf("got %+v", node)
	}
}

const desks = `path,description,examples
Orders > Delivery,Late or lost parcels and shipping,where is my package|the courier never came
Orders > Refunds,Money back and returns,
Account > Sign-in,,I forgot my password|two-factor code does not arrive
Products > Zorblax,,
`

func TestCustomTaxonomy(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		s, ctx := serviceOn(t, db), t.Context()
		if entry, err := s.Put(ctx, "acme", "Desks", strings.NewReader(desks)); err != nil || entry.Categories != 7 {
			t.Fatal(entry, err)
		}
		for text, want := range map[string]string{
			"My shipment has been stuck at the depot for a week": "Orders > Delivery",
			"I cannot log in, the password reset fails":          "Account > Sign-in",
			"Ich habe mein Passwort vergessen":                   "Account > Sign-in",
			"Please refund me, I am returning the item":          "Orders > Refunds",
			"A question on the Zorblax":                          "Products > Zorblax",
		} {
			if got := first(t, s, "acme", "desks", lookup.Request{Text: text}); got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
		if _, err := s.Select(ctx, "other", []string{"desks"}); err == nil {
			t.Error("another account can use it")
		}
		if err := s.Delete(ctx, "other", "desks"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("another account's delete: %v", err)
		}
		if _, err := s.Put(ctx, "acme", "desks", strings.NewReader("path\nCats\nDogs >  > Pugs\n")); err == nil || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("a bad line: %v", err)
		}
		if _, err := s.Put(ctx, "", "desks", strings.NewReader("Cats\nDogs\n")); err != nil {
			t.Fatal(err)
		}
		for account, want := range map[string]int{"acme": 7, "other": 2} {
			if tree, err := s.Tree(ctx, account, "desks"); err != nil || len(tree.Nodes()) != want {
				t.Errorf("%s does not see %d categories: %v", account, want, err)
			}
		}
		for _, name := range []string{"iab", "filtering", "google", "a,b", ""} {
			if _, err := s.Put(ctx, "acme", name, strings.NewReader(desks)); err == nil {
				t.Errorf("the name %q was taken", name)
			}
		}
	})
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want, _, _ := readCustom(strings.NewReader("path\nPets > Cats\nPets > Dogs\n"))
	for _, file := range []string{
		"Pets>Cats\r\n\r\npets > Dogs",
		"\ufeffOur tree\n\nPATH;Notes\nPets > Cats;x\n;\nPets > Dogs;y\n",
		"Tier 1\tTier 2\nPets\t\nPets\tCats\nPets\tDogs\n",
		`[{"path":"Pets > Cats"},{"path":"Pets > Dogs"}]`,
		"Pets -> Cats\nPets » Dogs\n",
		"| Topic |\n| --- |\n| /Pets/Cats |\n| /Pets/Dogs |\n",
		"Name,Level\nPets,0\nCats,1\nDogs,1\n",
		"name,parent\nCats,Pets\nDogs,Pets\n",
	} {
		if got, _, err := readCustom(strings.NewReader(file)); err != nil || string(got) != string(want) {
			t.Errorf("%q: got %q, %v", file, got, err)
		}
	}
}

func TestNoTierOrParentIsLost(t *testing.T) {
	for file, want := range map[string]string{
		"id,parent_id,name\n3,1,Other\n1,0,Orders\n4,,Account\n5,4,Other\n":               "1\tOrders\t\n3\tOrders > Other\t\n4\tAccount\t\n5\tAccount > Other\t\n",
		"tier1,tier2,tier3,tier4,tier5,tier6\na,b,c,d,e,f\n":                              "\ta > b > c > d > e > f\t\n",
		"1 - Pets\n2 - Pets > Cats\n":                                                     "1\tPets\t\n2\tPets > Cats\t\n",
		"gid://s/p : Pets\ngid://s/c : Pets > Cats\n":                                     "gid://s/c\tPets > Cats\t\n",
		"News/Media\nFood, Drink\n":                                                       "\tNews/Media\t\n\tFood, Drink\t\n",
		"IAB Code,Tier,IAB Category\nX1,Tier 1,Pets\nX2,Tier 1,Cars\nX1-1,Tier 2,Cats\n":  "X1-1\tPets > Cats\t\n",
		"id,parent,name,tier 1,tier 2\n1,,Pets,,\n2,1,Cats,Pets,\n3,1,Hounds,Pets,Dogs\n": "1\tPets\t\n2\tPets > Cats\t\n3\tPets > Dogs\t\n",
		"name,tier\nPets,gold\nCars,silver\n":                                             "\tPets\t\n\tCars\t\n",
		"name,tier\nPets,1\nCats,3\n":                                                     "line 3: it is in tier 3",
		"name,tier\nPets,1\nCats,two\nDogs,2\n":                                           `line 3: the tier "two"`,
		"desk,about\nBilling,money\nTech,bugs\n":                                          "several columns",
		"id,parent_id,name\n1,,Pets\n2,7,Cats\n":                                          `line 3: the parent "7"`,
		"id,parent_id,name\n1,2,Pets\n2,1,Cats\n":                                         "circle",
	} {
		got, _, err := readCustom(strings.NewReader(file))
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
	}
}

func TestIABsOwnFilesAreCustomTaxonomies(t *testing.T) {
	for _, c := range []struct {
		file       string
		categories int
		id, path   string
	}{
		{"content-1.0.tsv", 392, "IAB17-12", "Sports > Football"},
		{"content-2.2.tsv", 1195, "8FD8nI", "Sensitive Topics > Terrorism"}, // it lists Antarctica twice
		{"content-3.0.tsv", 703, "497", "Sports > Equine Sports > Horse Racing"},
		{"content-3.0-vectors.tsv", 47, "bsr002", "Brand Suitability and Risk > High Risk"},
	} {
		file, err := os.ReadFile(testenv.Shared(t, "reference/taxonomy/iab", c.file))
		testenv.Check(t, err)
		data, categories, err := readCustom(bytes.NewReader(file))
		if err != nil || categories != c.categories || !strings.Contains(string(data), "\n"+c.id+"\t"+c.path+"\t") {
			t.Errorf("%s: %d categories, %v; want %d, with %s as %s", c.file, categories, err, c.categories, c.id, c.path)
		}
	}
}

// FuzzFormats puts a short text in a file of each format: the fuzzer shrinks each new find in quadratic time.
func FuzzFormats(f *testing.F) {
	files := []struct {
		read         format
		layout, seed string
	}{
		{readIPTC, `{"conceptSet":[{"qcode":"m:1","prefLabel":{"de":"a"}},{"qcode":"m:2","prefLabel":{"de":"b"},%s}]}`, `"broader":["m/1"]`},
		{idAndPath(" - "), "1 - A\n%s", "2 - A > B"},
		{readMarketplace, "1: A 1\n%s", "2: B 1/2"},
		{readMarketplace, `{"leaves":[{"id":"1","path":"%s"}]}`, "A > B"},
		{readTable, "%s", "A -> B\n/C/D"},
		{readTable, "path,examples\n%s", "A > B,x|y\nC,"},
		{readTable, "id,tier,name\n%s", "1,1,A\n1-1,2,B"},
		{readTable, "id,parent,name\n%s", "1,,A\n2,1,B"},
		{readTable, "id,parent,name,tier1,tier2\n%s", "1,,A,,\n2,1,B,A,C"},
	}
	for i, file := range files {
		f.Add(uint8(i), file.seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		if len(text) > 28 {
			t.Skip()
		}
		var o outline
		file := files[int(which)%len(files)]
		_ = file.read([]byte(strings.Replace(file.layout, "%s", text, 1)), &o, func(int, error) {})
		data, count, _ := o.encode()
		if tree, _, err := decode(data); err == nil && len(tree.Nodes()) != count {
			t.Errorf("%d categories came back as %d", count, len(tree.Nodes()))
		}
	})
}

// BenchmarkAddedTime is what each taxonomy adds to a call on a product's text.
func BenchmarkAddedTime(b *testing.B) {
	rows := testenv.Dataset[testenv.Example](b, "products-marketplaces", "dev")
	for _, name := range []string{"iptc", "google", "shopify", "marketplace"} {
		s := withPublished(b, name)
		selection, _ := s.Select(b.Context(), "", []string{name})
		lookups := lookup.New(lookup.Config{Model: s.cfg.Model})
		b.Run(name+"/first-use", func(b *testing.B) {
			db, _ := s.cfg.Store(b.Context())
			for b.Loop() {
				first(b, serviceOn(b, db), "", name, lookup.Request{Text: "kettle"})
			}
		})
		visits, results := make([]*lookup.Visit, len(rows)), make([]lookup.Result, len(rows))
		for i, row := range rows {
			visits[i], _ = lookups.Visit(lookup.Request{Text: row.Text})
			results[i], _ = visits[i].Categories(b.Context())
		}
		selection.taxonomies[0].index()
		b.Run(name+"/call", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				selection.Classify(b.Context(), visits[i%len(rows)], results[i%len(rows)])
			}
		})
	}
}
