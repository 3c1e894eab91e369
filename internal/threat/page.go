package threat

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"sitelens/internal/page"
	"sitelens/internal/sharedhost"
)

// lureBytes is the most main text that a lure has. A longer page that says the
// same things is an article about them.
const lureBytes = 2500

// InPage returns the evidence in a page's markup.
func InPage(p *page.Page) []Finding {
	var found []Finding
	if detail := miner(p); detail != "" {
		found = append(found, Finding{Kind: Miner, Detail: detail, Certain: true})
	}
	if len(p.Text) > lureBytes || (p.URL != nil && sharedhost.Established(p.URL.Hostname()) && !sharedhost.Is(p.URL.Hostname())) {
		return found
	}
	text := strings.ToLower(p.Title + "\n" + p.Text + "\n" + p.Rest)
	for _, check := range []struct {
		kind Kind
		find func(p *page.Page, text string) (detail string)
	}{{BrandForm, borrowedForm}, {CredentialTheft, credentialTheft}, {FakeSupport, fakeSupport}, {FakeCheck, fakeCheck}} {
		if detail := check.find(p, text); detail != "" {
			found = append(found, Finding{Kind: check.kind, Detail: detail, Certain: true})
		}
	}
	return found
}

// inlineScripts reports whether a script that the browser runs holds any of the fragments.
func inlineScripts(p *page.Page, limit int, fragments ...string) bool {
	return slices.ContainsFunc(p.Scripts, func(s page.Script) bool {
		return len(s.Inline) <= limit && runs(s) && countStems(s.Inline, fragments) > 0
	})
}

func runs(s page.Script) bool {
	return s.Type == "" || s.Type == "module" || strings.Contains(s.Type, "javascript")
}

// minerStartBytes leaves out bundles and page data, which may only quote a miner or block it.
const minerStartBytes = 2000

func miner(p *page.Page) string {
	for _, s := range p.Scripts {
		src, _, _ := strings.Cut(strings.ToLower(s.Src), "?")
		for _, name := range []string{
			"coinhive.com/", "coin-hive.com/", "coinhive.min.js", "coinhive.js", "authedmine.", "crypto-loot.com/", "cryptoloot.pro/", "jsecoin.com/",
			"webminepool.com/", "webmine.pro/", "webmine.cz/", "minero.cc/", "coinimp.com/", "hostingcloud.racing/", "monerominer.rocks/", "deepminer.",
			"cryptonight.", "/webmr.js",
		} {
			if strings.Contains(src, name) && runs(s) {
				return "the page loads a cryptocurrency miner (" + strings.Trim(name, "/.") + ")"
			}
		}
	}
	if inlineScripts(p, minerStartBytes, "CoinHive.Anonymous(", "CoinHive.User(", "CoinHive.Token(", "new Client.Anonymous(",
		"CRLT.Anonymous(", "CryptoLoot.Anonymous(", "WMP.Anonymous(", "deepMiner.Anonymous(") {
		return "a script on the page starts a cryptocurrency miner"
	}
	return ""
}

var supportPatterns = sync.OnceValues(func() (alarm, call *regexp.Regexp) {
	alarm = regexp.MustCompile(`(?:your|this) (?:\w+ )?(?:computer|pc|device|system|mac|iphone|windows|browser) (?:has been|is|was) (?:\w+ )?(?:blocked|locked|infected|compromised|disabled|hacked)` +
		`|(?:do not|don['’]t) (?:close|restart|shut ?down|ignore|turn off)|(?:virus|trojan|spyware|malware|threats?) (?:alert|detected|found)` +
		`|(?:call|contact) (?:microsoft|apple|windows)\b|(?:error|code)\W{1,4}(?:0x|#)\s?\w{4,}|(?:security|critical) (?:alert|warning)|(?:is|are|being|been) stolen` +
		`|(?:computer|pc) wurde (?:gesperrt|blockiert)|ordinateur (?:a été|est) (?:bloqué|infecté)|(?:ordenador|equipo|computadora) (?:ha sido|está) (?:bloquead|infectad)` +
		`|ブロックされ|トロイの木馬|セキュリティ警告`)
	call = regexp.MustCompile(`(?s)(?:call|contact|helpline|toll.free|support|rufen|appele|llame|電話|サポート).{0,80}?(?:\d[-.() ]{0,2}){7,}\d`)
	return alarm, call
})

func fakeSupport(_ *page.Page, text string) string {
	if countStems(text, []string{"microsoft", "windows", "apple", "defender", "mcafee", "norton", "computer", "ordinateur", "your pc"}) == 0 ||
		countStems(text, []string{"scam", "fake ", "fraudsters", "arnaque", "betrüger", "estafa", "詐欺"}) > 0 {
		return ""
	}
	alarm, call := supportPatterns()
	if len(alarm.FindAllStringIndex(text, 2)) < 2 || !call.MatchString(text) {
		return ""
	}
	return "the page raises a false alarm about the visitor's computer and gives a number to call"
}

// fakeCheck finds a "prove you are human" page that has its visitor paste and run a command.
func fakeCheck(p *page.Page, text string) string {
	// Honest install guides also have their reader open a terminal, paste a command and "verify" the result.
	if countStems(text, []string{"a robot", "captcha", "re human", "a human", "human verif", "verification step", "verification id"}) > 0 &&
		countStems(strings.ReplaceAll(text, " ", ""), []string{"win+r", "windows+r", "windowskey+r", "⊞+r", "openterminal"}) > 0 &&
		inlineScripts(p, len(p.HTML), "clipboard", "execCommand") {
		return "a false check for robots tells the visitor to paste and run a command"
	}
	return ""
}
