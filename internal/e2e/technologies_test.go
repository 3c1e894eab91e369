package e2e

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"sitelens/internal/testenv"
)

const bakeryOnWordPress = `<title>Fresh bread daily</title><meta name="generator" content="WordPress 6.4.2"><p>Sourdough loaves, baked every morning.`

func TestTechnologies(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.Handle("https://bakery.example/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Server", "nginx/1.25.3")
		http.Redirect(w, r, "https://www.bakery.example/?token=secret", http.StatusFound)
	})
	in.web.HTML("https://www.bakery.example", bakeryOnWordPress)
	in.web.HTML("https://nodns.example", bakeryOnWordPress)
	in.web.HTML("https://walled.example", "<title>Just a moment...</title>")
	resolver := testenv.NameServer(t, func(name string, kind dnsmessage.Type) ([]dnsmessage.ResourceBody, dnsmessage.RCode) {
		switch {
		case name != "bakery.example.":
			return nil, dnsmessage.RCodeServerFailure
		case kind == dnsmessage.TypeMX:
			return []dnsmessage.ResourceBody{&dnsmessage.MXResource{MX: dnsmessage.MustNewName("in1-smtp.messagingengine.com.")}}, 0
		case kind == dnsmessage.TypeNS:
			return []dnsmessage.ResourceBody{&dnsmessage.NSResource{NS: dnsmessage.MustNewName("ada.ns.cloudflare.com.")}}, 0
		}
		return nil, 0
	})
	n := in.serve("--resolver", resolver)

	r := n.get("/v1/technologies?domain=bakery.example").expect(200, "domain", "bakery.example", "dns_checked", "true", "meta.credits_used", "1",
		"technologies.0.name", "Cloudflare DNS", "technologies.1.name", "Fastmail", "technologies.2.evidence", "implied by WordPress",
		"technologies.3.slug", "nginx", "technologies.3.version", "1.25.3", "technologies.5.version", "6.4.2", "technologies.5.rootPath", "true")
	if got, want := r.at("technologies_website"), `{"https://bakery.example/":{"status":302},"https://www.bakery.example/":{"status":200}}`; got != want {
		t.Errorf("technologies_website is %s", got)
	}
	n.get("/v1/technologies?domain=bakery.example").expect(200, "meta.cached", "true")
	for range 2 { // the resolver may answer next time
		n.get("/v1/technologies?domain=nodns.example").expect(200, "dns_checked", "false", "technologies.2.name", "WordPress", "meta.cached", "false")
	}
	n.get("/v1/technologies?domain=walled.example").expect(422, "reason", "bot_wall")
	in.web.HTML("https://shell.example", `<div id=app></div><script src="/jquery-3.7.1.min.js"></script>`)
	n.get("/v1/technologies?domain=shell.example").expect(200, "technologies.0.name", "jQuery")
	n.get("/v1/technologies").expect(400, "error", "invalid_request")
}

func TestReplacementFingerprints(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	saved := in.write("saved.html", bakeryOnWordPress)
	expect := func(want string) {
		t.Helper()
		if got := in.run("technologies", "--html", saved, "--format", "csv"); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
	expect("MySQL|PHP|WordPress,||6.4.2,100|100|100")

	in.run("data", "import", "technologies", in.write("own.json", `{"Oven CMS": {"cats": [1], "meta": {"generator": "^WordPress"}}}`))
	expect(",Oven CMS,,100")
	for _, broken := range []string{`{"Oven CMS": {"cats": [1], "me`, `{}`, `{"Oven CMS": {"html": 7}}`} {
		if in.try("", "data", "import", "technologies", in.write("broken.json", broken)).code == 0 {
			t.Errorf("imported %s", broken)
		}
	}
	expect(",Oven CMS,,100")

	in.run("data", "import", "technologies", testenv.Shared(t, "reference", "technologies", "webappanalyzer"))
	expect("MySQL|PHP|WordPress,||6.4.2")
}
