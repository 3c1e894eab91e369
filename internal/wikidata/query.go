package wikidata

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Item is an organisation. What Wikidata does not state is zero. Texts are in English.
type Item struct {
	ID, Name, Description, LegalName, Industry string
	Founded                                    int
	City, Country                              string // Country in ISO 3166-1
	Employees, Revenue                         float64
	Currency                                   string // of Revenue, in ISO 4217
	Listed                                     bool   // on a stock exchange
	Chiefs, Founders                           []string
	Profiles                                   []string // addresses on social networks

	sitelinks int
}

// query gives a row for each fact, so that many-valued properties add up and do not multiply.
// An item counts as an organisation if it has a headquarters, legal form, industry or staff, and has not been dissolved.
const query = `SELECT DISTINCT ?item ?field ?value ?detail ?date WHERE {
VALUES ?site { %s }
?item wdt:P856 ?site .
FILTER EXISTS { ?item wdt:P159|wdt:P1454|wdt:P452|wdt:P1128 [] }
FILTER NOT EXISTS { ?item wdt:P576 [] }
{ ?item rdfs:label ?value FILTER(LANG(?value) IN ("en", "mul")) BIND("name" AS ?field) }
UNION { ?item schema:description ?value FILTER(LANG(?value) = "en") BIND("description" AS ?field) }
UNION { ?item wikibase:sitelinks ?value BIND("sitelinks" AS ?field) }
UNION { VALUES (?field ?claim ?statement) { ("legal" p:P1448 ps:P1448) ("exchange" p:P414 ps:P414) ("twitter" p:P2002 ps:P2002)
    ("linkedin" p:P4264 ps:P4264) ("github" p:P2037 ps:P2037) ("facebook" p:P2013 ps:P2013) ("instagram" p:P2003 ps:P2003) }
  ?item ?claim ?s . ?s a wikibase:BestRank ; ?statement ?value FILTER NOT EXISTS { ?s pq:P582 [] } }
UNION { VALUES (?field ?claim ?statement) { ("industry" p:P452 ps:P452) ("city" p:P159 ps:P159) ("chief" p:P169 ps:P169) ("founder" p:P112 ps:P112) }
  ?item ?claim ?s . ?s a wikibase:BestRank ; ?statement ?thing FILTER NOT EXISTS { ?s pq:P582 [] }
  ?thing rdfs:label ?value FILTER(LANG(?value) IN ("en", "mul"))
  OPTIONAL { ?thing wdt:P17/wdt:P297 ?detail } }
UNION { ?item p:P571 [ a wikibase:BestRank ; psv:P571 [ wikibase:timeValue ?value ; wikibase:timePrecision ?precision ] ]
  FILTER(?precision >= 9) BIND("founded" AS ?field) }
UNION { ?item p:P1128 ?s . ?s a wikibase:BestRank ; ps:P1128 ?value OPTIONAL { ?s pq:P585 ?date } BIND("employees" AS ?field) }
UNION { ?item p:P2139 ?s . ?s a wikibase:BestRank ; psv:P2139 [ wikibase:quantityAmount ?value ; wikibase:quantityUnit/wdt:P498 ?detail ]
  OPTIONAL { ?s pq:P585 ?date } BIND("revenue" AS ?field) }
} LIMIT 2000`

// Query returns the SPARQL that is sent for a host. Addresses are matched exactly, so it lists their spellings.
func Query(host string) string {
	var sites []string
	for _, start := range []string{"https://www.", "https://", "http://www.", "http://"} {
		site := start + url.QueryEscape(host) // leaves nothing that could end the brackets
		sites = append(sites, "<"+site+"/>", "<"+site+">")
	}
	return fmt.Sprintf(query, strings.Join(sites, " "))
}

type term struct{ Type, Value string }

type row struct{ Item, Field, Value, Detail, Date term }

func itemsOf(rows []row) (items []Item) {
	// The latest figure comes first, and the rest in an order that does not vary.
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(a.Item.Value, b.Item.Value), cmp.Compare(b.Date.Value, a.Date.Value), cmp.Compare(a.Value.Value, b.Value.Value))
	})
	for _, r := range rows {
		if id := path.Base(r.Item.Value); len(items) == 0 || items[len(items)-1].ID != id {
			items = append(items, Item{ID: id})
		}
		// "Unknown value" comes as an address or a blank node.
		if r.Value.Type == "literal" || r.Field.Value == "exchange" {
			items[len(items)-1].take(r.Field.Value, r.Value.Value, r.Detail.Value)
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return b.sitelinks - a.sitelinks })
	return items
}

func (it *Item) take(field, value, detail string) {
	amount, _ := strconv.ParseFloat(value, 64)
	switch field {
	case "name":
		it.Name = cmp.Or(it.Name, value)
	case "description":
		it.Description = value
	case "legal":
		it.LegalName = cmp.Or(it.LegalName, value)
	case "industry":
		it.Industry = cmp.Or(it.Industry, value)
	case "sitelinks":
		it.sitelinks = int(amount)
	case "exchange":
		it.Listed = true
	case "founded":
		digits, _, _ := strings.Cut(value, "-")
		year, _ := strconv.Atoi(digits)
		it.Founded = cmp.Or(it.Founded, year)
	case "city":
		if it.City == "" {
			it.City, it.Country = value, detail
		}
	case "employees":
		it.Employees = cmp.Or(it.Employees, amount)
	case "revenue":
		if it.Revenue == 0 {
			it.Revenue, it.Currency = amount, detail
		}
	case "chief":
		it.Chiefs = append(it.Chiefs, value)
	case "founder":
		it.Founders = append(it.Founders, value)
	case "linkedin":
		it.Profiles = append(it.Profiles, "https://linkedin.com/company/"+value)
	case "twitter", "github", "facebook", "instagram":
		it.Profiles = append(it.Profiles, "https://"+field+".com/"+value)
	}
}
