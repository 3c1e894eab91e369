package adrisk

import "strings"

// AdsTxt counts the sellers that a site's ads.txt authorizes. A long list flags nothing: newspapers have one too.
type AdsTxt struct {
	Direct    int `json:"direct"`
	Resellers int `json:"resellers"`
}

// ReadAdsTxt counts the well-formed records, so a page served in the file's place has none.
func ReadAdsTxt(file string) AdsTxt {
	var counts AdsTxt
	for line := range strings.FieldsFuncSeq(file, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if end := strings.IndexAny(line, "#;"); end >= 0 {
			line = line[:end]
		}
		if cells := strings.SplitN(line, ",", 4); len(cells) >= 3 && strings.Contains(cells[0], ".") {
			switch strings.ToUpper(strings.TrimSpace(cells[2])) {
			case "DIRECT":
				counts.Direct++
			case "RESELLER":
				counts.Resellers++
			}
		}
	}
	return counts
}
