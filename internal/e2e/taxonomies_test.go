package e2e

import (
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

const (
	shopTree = `# A few categories in Google's format
1 - Sporting Goods
2 - Sporting Goods > Outdoor Recreation
3 - Sporting Goods > Outdoor Recreation > Camping & Hiking
4 - Sporting Goods > Outdoor Recreation > Camping & Hiking > Tents
5 - Electronics
6 - Electronics > Audio
`
	tentPage = `<title>Ridge two-person tent</title><p>A light tent for camping and backpacking, with aluminium poles, a waterproof fly and room for two sleeping bags.</p>`
)

func TestOptionalTaxonomies(t *testing.T) {
	in := newInstall(t)
	in.web.HTML("https://shop.example/", tentPage)
	n := in.serve()
	if got := n.categorizeURL("shop.example", "taxonomies", "google").expect(400).at("classification"); !strings.Contains(got, "sitelens data pull google") {
		t.Errorf("got %s", got)
	}
	in.run("data", "import", "google", in.write("google.txt", shopTree))
	const tents = "Sporting Goods > Outdoor Recreation > Camping & Hiking > Tents"
	testenv.Eventually(t, "the server has the taxonomy", func() bool { return n.categorizeURL("shop.example", "taxonomies", "google").status == 200 })
	n.categorizeURL("shop.example", "taxonomies", "Google").expect(200, "google_taxonomy.0.0", "Category name: "+tents)
	n.get("/v1/categorize?domain=shop.example&taxonomies=google").expect(200, "google_taxonomy.0.id", "4")
	jsonLines(t, in.run("categorize", "--taxonomies", "google", "--text", "Dome tent for camping"))[0].has("google_taxonomy.0.name", tents)

	// The published client adds a scheme whether or not there is one.
	in.web.HTML("https://runs.example/", marathonPage)
	for path, want := range map[string]string{
		"/api/iab/gpt_category1.php": "Sporting Goods", "/api/iab/gpt_category2.php": "Outdoor Recreation",
		"/api/gpt_new1/gpt_category3.php": "Camping & Hiking", "/api/iab/gpt/gpt_category3.php": "Camping & Hiking",
	} {
		n.form(path, "query", "http://https://shop.example", "data_type", "url").expect(200, "classification.0.category", want, "language", "en")
	}
	top := n.get("/v1/categorize?domain=runs.example").at("categories_v2.0.name")
	for i, path := range []string{"/api/iab/iab_category1_url.php", "/api/iab/iab_category2_url.php"} {
		if got := n.form(path, "query", "runs.example").expect(200).at("classification"); !strings.Contains(got, strings.Split(top, " > ")[i]) {
			t.Errorf("%s: got %s for %s", path, got, top)
		}
	}
}

func TestCustomTaxonomies(t *testing.T) {
	in := newInstall(t)
	in.run("taxonomies", "add", "animals", in.write("animals.txt", "Pets > Cats\nPets > Dogs\nFarm > Cattle\n"))
	if got := in.run("categorize", "--taxonomies", "animals", "--format", "csv", "--text", "Our puppy barks"); !strings.Contains(got, "animals_taxonomy") || !strings.Contains(got, ",Pets > Dogs") {
		t.Errorf("got %s", got)
	}
	n := in.serve()
	acme := n.as(in.run("accounts", "create", "acme"))
	acme.call("PUT", "/v1/taxonomies/desks", "path,description\nBilling,Invoices and payments\nDelivery,Late or lost parcels\n").expect(200, "categories", "2")
	acme.categorizeText("The invoice for my kitten is wrong", "taxonomies", "desks,animals").
		expect(200, "desks_taxonomy.0.0", "Category name: Billing", "animals_taxonomy.0.0", "Category name: Pets > Cats")
	acme.get("/v1/taxonomies").expect(200, "taxonomies.0.installed", "false", "taxonomies.5.name", "desks")
	acme.get("/v1/taxonomies/desks").expect(200, "categories.1.name", "Delivery")
	n.categorizeText("I was charged twice", "taxonomies", "desks").expect(400)
	acme.call("DELETE", "/v1/taxonomies/animals", "").expect(404)
	acme.call("DELETE", "/v1/taxonomies/desks", "").expect(200)
	acme.categorizeText("I was charged twice", "taxonomies", "desks").expect(400)
}
