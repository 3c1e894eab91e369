package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

const marathonPage = `<title>Marathon training plan</title><p>Our running coach explains how to train for a marathon: long runs on Sunday,
intervals on the track, and how to pace the race. Runners should build their weekly distance slowly and rest before race day.</p>`

func TestOverrides(t *testing.T) {
	in := newInstall(t)
	for _, url := range []string{"www.paper.example/food/soup", "www.paper.example/foodies", "www.paper.example/", "blog.paper.example/", "xn--bcher-kva.example/"} {
		in.web.HTML("https://"+url, marathonPage)
	}
	acme, other := in.run("accounts", "create", "acme"), in.run("accounts", "create", "other")
	n := in.serve()
	source := func(key, url, want string) reply {
		t.Helper()
		return n.as(key).get("/v1/categorize?domain="+url).expect(200, "meta.source", want)
	}
	source(acme, "www.paper.example/food/soup", "page") // now cached

	id := n.as(acme).call("POST", "/v1/overrides", `{"pattern":"WWW.Paper.example/food/","categories":["cooking"]}`).
		expect(200, "pattern", "paper.example/food/", "scope", "path").at("id")
	source(acme, "www.paper.example/food/soup", "override").has("categories.0.name", "Food & Drink > Cooking",
		"categories_v2.0.name", "Food & Drink > Cooking", "filtering_categories.0.name", "Sports & Recreation")
	source(acme, "www.paper.example/foodies", "page")
	source(acme, "www.paper.example/food/../", "page")
	source(other, "www.paper.example/food/soup", "page")
	n.as(other).call("DELETE", "/v1/overrides/"+id, "").expect(404)
	n.as(other).get("/v1/overrides").expect(200, "overrides", "[]")
	n.as(other).call("POST", "/v1/overrides?all_accounts=1", `{"pattern":"paper.example","categories":["Pets"]}`).expect(403)

	in.run("overrides", "set", "paper.example", "--iab", "Pets", "--filtering", "news-media")
	source(other, "blog.paper.example", "override").has("categories.0.name", "Pets")
	source(acme, "www.paper.example/food/soup", "override").has("categories.0.name", "Food & Drink > Cooking", "filtering_categories.0.name", "News/Media")
	source(other, "dead.paper.example", "override")
	jsonLines(t, in.run("categorize", "blog.paper.example"))[0].has("source", "override")
	in.run("overrides", "remove", "paper.example")
	in.run("overrides", "set", "paper.example", "--scope", "host", "--filtering", "Health")
	source(other, "blog.paper.example", "page")
	source(other, "www.paper.example", "override")

	in.run("overrides", "set", "BÜCHER.example.", "--filtering", "Shopping", "--account", "other")
	source(other, "xn--bcher-kva.example", "override")
	n.as(acme).call("DELETE", "/v1/overrides/"+id, "").expect(200)
	n.as(acme).get("/v1/overrides").expect(200, "overrides", "[]")
	for _, body := range []string{`{"pattern":"a.example"}`, `{"pattern":"a b","categories":["Pets"]}`, `{"pattern":"a.example","categories":["Pest"]}`,
		`{"pattern":"a.example/x","scope":"domain","categories":["Pets"]}`, `{"pattern":"a.example/?p=1","categories":["Pets"]}`} {
		n.call("POST", "/v1/overrides", body).expect(400, "error", "invalid_request")
	}
}

func TestOverrideImport(t *testing.T) {
	for _, database := range []string{"sqlite", "postgres"} {
		t.Run(database, func(t *testing.T) {
			in := newInstall(t)
			if database == "postgres" {
				in.env["SITELENS_DATABASE"] = testenv.Postgres(t)
			}
			const good = "Domain;Filtering;Note\r\na.example;Health|Food;=asked\r\n\r\nb.example/shop;shopping;\r\n"
			bad := in.try(good+"c.example;Helth;\r\n", "overrides", "import", "-")
			if bad.code == 0 || !strings.Contains(bad.stderr, "line 5") || strings.Contains(in.run("overrides", "list"), "example") {
				t.Errorf("a bad line gave %+v", bad)
			}
			in.run("overrides", "import", in.write("good.csv", good))
			in.run("overrides", "import", "good.csv")
			n := in.serve()
			n.call("POST", "/v1/overrides/upload", in.run("overrides", "list")).expect(200, "imported", "2")
			next := n.get("/v1/overrides?limit=1").expect(200, "overrides.0.filtering_categories.1.name", "Food").at("next")
			n.get("/v1/overrides?after="+next).expect(200, "overrides.0.pattern", "b.example/shop/")
		})
	}
}

func TestNoOverrideHidesAThreat(t *testing.T) {
	in := newInstall(t)
	in.web.HTML("https://lure.example/", marathonPage)
	in.run("data", "import", "phishing", in.write("feed.txt", "lure.example\n"))
	in.run("overrides", "set", "lure.example", "--filtering", "Health")
	jsonLines(t, in.run("categorize", "lure.example"))[0].has("filtering_categories.0.name", "Phishing / Suspicious", "filtering_categories.1.name", "Health")

	in.run("db", "import", in.write("domains.csv", "domain,web_filtering_category\nlure.example,Phishing / Suspicious\nbait.example,Phishing / Suspicious\n"))
	in.run("overrides", "set", "login.bait.example", "--filtering", "Health")
	if got := in.run("db", "export", "--format", "squid", "--category", "phishing-suspicious"); !strings.HasSuffix(got, "\n.bait.example\n.lure.example") {
		t.Errorf("got %s", got)
	}
}

func TestUT1InformsFiltering(t *testing.T) {
	in := newInstall(t)
	for folder, names := range map[string]string{"gambling": "bets.example\ngithub.io\ndead.example\n", "publicite": "runs.example\n"} {
		os.MkdirAll(filepath.Join(in.dir, "blacklists", folder), 0o700)
		in.write(filepath.Join("blacklists", folder, "domains"), names)
	}
	in.run("data", "import", "ut1", "blacklists")
	n := in.serve()
	for host, listed := range map[string]bool{"m.bets.example": true, "runs.example": false, "zz-runs.github.io": false} {
		in.web.HTML("https://"+host+"/", marathonPage)
		got := n.get("/v1/categorize?domain="+host).expect(200, "meta.source", "page").at("filtering_categories")
		if strings.Contains(got, "Gambling") != listed || !strings.Contains(got, "Sports") {
			t.Errorf("%s: got %s", host, got)
		}
	}
	n.get("/v1/categorize?domain=dead.example").expect(200, "meta.source", "list", "filtering_categories.0.name", "Gambling", "categories.0.name", "Attractions > Casinos & Gambling")
	in.run("overrides", "set", "bets.example", "--filtering", "Health")
	n.get("/v1/categorize?domain=m.bets.example").expect(200, "filtering_categories.0.name", "Health", "filtering_categories.1", "absent")
}

func TestUT1AsPublished(t *testing.T) {
	in := newInstall(t)
	if out := in.run("data", "import", "ut1", testenv.Shared(t, "reference", "categories", "ut1")); !strings.Contains(out, "205889 entries, 0 rejected") {
		t.Errorf("got %s", out)
	}
}
