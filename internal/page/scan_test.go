package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"sitelens/internal/testenv"
)

func describeTag(end bool, name string, attributes []string) string {
	slices.Sort(attributes)
	return fmt.Sprint(end, name, slices.Compact(attributes))
}

// checkAgainstTokenizer compares the tags and attribute names that both tokenizers see.
func checkAgainstTokenizer(t interface{ Fatalf(string, ...any) }, src string) {
	var got, want []string
	for s := (scanner{src: src}); s.next(); {
		if s.kind == textToken {
			continue
		}
		if s.name == "plaintext" || s.selfClosing && traitsOf(s.atom)&rawText != 0 {
			return // the scanner departs from the standard here on purpose
		}
		var names []string
		for _, a := range s.attrs {
			if s.kind == startToken {
				names = append(names, a.Name)
			}
		}
		got = append(got, describeTag(s.kind == endToken, s.name, names))
	}
	for z := html.NewTokenizer(strings.NewReader(src)); z.Next() != html.ErrorToken; {
		token := z.Token()
		if token.Type != html.StartTagToken && token.Type != html.EndTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		if token.Data == "noscript" {
			z.NextIsNotRawText()
		}
		var names []string
		for _, a := range token.Attr {
			names = append(names, a.Key)
		}
		want = append(want, describeTag(token.Type == html.EndTagToken, token.Data, names))
	}
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || got[i] != want[i] {
			t.Fatalf("tag %d of %.200q: got %.3q, want %.3q", i, src, got[i:min(i+2, len(got))], want[i:min(i+2, len(want))])
		}
	}
}

func TestScannerAgreesOnSavedPages(t *testing.T) {
	for _, saved := range testenv.Pages(t) {
		checkAgainstTokenizer(t, saved.HTML())
	}
}

func TestTagSoup(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split(
		`<|>|</|/>|/|=|"|'| |<!--|-->|--!>|<!|&amp;|&|a|P|é|word |<p>|</p>|<div class=nav>|</div>|<a href=x>|</a>|<script>|</script>|<title>|`+
			`</title >|<table>|<td>|<li>|<form>|</form>|<input name=q>|<label>|</label>|<button>|<svg>|<h1>|<noscript>|<i itemscope itemprop=a>`, "|"))
	testenv.Property(t, func(t *rapid.T) {
		src := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
		checkAgainstTokenizer(t, src)
		checkPage(t, src)
	})
}

// checkPage runs everything on src and checks what holds for any input.
func checkPage(t interface{ Fatalf(string, ...any) }, src string) {
	p := Parse(nil, src)
	for _, text := range []string{p.Text, p.Navigation, p.Rest, p.Consent} {
		if text != strings.TrimSpace(text) || strings.Contains(text, "\n\n") || strings.Contains(text, "  ") {
			t.Fatalf("stray white space in %.200q", text)
		}
	}
	if p.Judge(0, nil).State == "" || len(p.Language) != 0 && len(p.Language) != 2 {
		t.Fatalf("no state, or language %q", p.Language)
	}
	p.FindItems("Thing")
	for _, e := range p.Elements() {
		if e.Parent != nil && len(e.Inner) > len(e.Parent.Inner) {
			t.Fatalf("%s is longer than its parent", e.Name)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<title>a</title><nav><a href="/?a&amp;b">x</a></nav><p>We use cookies on this website<form><label>n<input></label></form>`)
	f.Add(`<script type=application/ld+json>{"@graph":[{"a":1,},]}</script><meta http-equiv=refresh content="0;url=//x"><script><!--<script></script>--></script>`)
	f.Fuzz(func(t *testing.T, src string) {
		checkPage(t, src)
		if !strings.ContainsRune(src, 0) {
			checkAgainstTokenizer(t, src)
		}
	})
}

// hostilePages are shapes that would take quadratic time in a careless reader.
func hostilePages(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	return map[string]string{
		"nested":      fill("<div>x"),
		"nested-hint": fill(`<div class="cookie">We use cookies on our website. `),
		"stray-ends":  strings.Repeat("<b>", 1000) + fill("</i>"),
		"links":       fill(`<a href=x><table>word `),
		"labels":      fill(`<label for=a><input id=a>x`),
		"attributes":  "<p " + fill("a=b ") + ">",
		"entities":    `<a href="` + fill("&aaaa") + `">` + fill("&aaaa"),
		"brackets":    fill("<"),
		"comment":     "<!--" + fill("->"),
		"script":      "<script><!--" + fill("<script>"),
		"microdata":   fill(`<div itemscope itemprop="a b c">x`),
		"json":        `<script type="application/ld+json">` + fill(`{"a":[`),
		"keywords":    `<meta name=keywords content="` + fill("a,") + `">`,
		"binary":      fill("\x00\xff\xfe<\x01"),
	}
}

func TestHostilePages(t *testing.T) {
	for name, src := range hostilePages(1 << 20) {
		t.Run(name, func(t *testing.T) { checkPage(t, src) })
	}
}

// BenchmarkHostilePages shows linear time as a steady MB/s across sizes.
func BenchmarkHostilePages(b *testing.B) {
	for _, size := range []int{500 << 10, 5 << 20} {
		for name, src := range hostilePages(size) {
			b.Run(fmt.Sprintf("%s/%dkB", name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(src)))
				for b.Loop() {
					Parse(nil, src).Judge(0, nil)
				}
			})
		}
	}
}
