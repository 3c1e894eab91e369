package techdetect

import (
	"strings"

	"sitelens/internal/page"
)

// maxLoader is the longest inline script taken for a vendor's snippet, in bytes.
// Longer ones are bundles, which name scripts that they may never load.
const maxLoader = 6000

func (r *detection) readScripts(scripts []page.Script) {
	var addresses, loaded, code []string
	for _, s := range scripts {
		if s.Src != "" {
			addresses = append(addresses, s.Src)
		}
		if strings.Contains(s.Type, "json") || strings.Contains(s.Type, "template") || strings.Contains(s.Type, "html") {
			continue // data, which may name any site
		}
		code = append(code, s.Inline, "\n")
		if len(s.Inline) <= maxLoader && (strings.Contains(s.Inline, "createElement") || strings.Contains(s.Inline, "document.write")) {
			loaded = append(loaded, scriptAddresses(s.Inline)...)
		}
	}
	r.readScriptURLs(addresses, "script")
	r.readScriptURLs(loaded, "loaded script")
	r.search(&r.script, "inline script", lower(code...), standsAlone)
}

// scriptAddresses returns the quoted strings in a snippet that look like a script's address.
func scriptAddresses(code string) (addresses []string) {
	for quoted := range strings.FieldsFuncSeq(code, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
		path, _, _ := strings.Cut(quoted, "?")
		if strings.Contains(path, "/") && !strings.ContainsAny(quoted, " \n(){};<") && (strings.HasSuffix(path, ".js") || strings.Contains(path, "//")) {
			addresses = append(addresses, strings.ReplaceAll(quoted, `\/`, "/"))
		}
	}
	return addresses
}

func (r *detection) readScriptURLs(addresses []string, source string) {
	for _, address := range addresses[:min(len(addresses), maxScriptURLs)] {
		if !strings.HasPrefix(address, "data:") {
			r.search(&r.scriptURL, source, lower(address[:min(len(address), 4*reach)]), func(address string, m match) bool {
				return startsWord(address, m) && outsideQuery(address, m)
			})
		}
	}
}

// outsideQuery refuses a name that is only a parameter, as in "/ads?topic=backbone.js",
// unless the address is of a service that joins the scripts that its query lists.
func outsideQuery(address string, m match) bool {
	path, query, _ := strings.Cut(address, "?")
	if m.start <= len(path) && (m.anchor <= len(path) || strings.Contains(address[m.start:len(path)+1], "/") && !strings.HasSuffix(address[:m.end], ".js")) {
		return true
	}
	if strings.HasPrefix(query, "?") {
		return true
	}
	for word := range strings.FieldsFuncSeq(path[hostEnd(path):], func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "min", "minify", "combo", "combine", "concat", "bundle", "load", "loader", "static", "axd", "getresource":
			return !strings.HasSuffix(path, ".js")
		}
	}
	return false
}

// startsWord refuses a short name that is the tail of another word, as "c3.js"
// is in "app.51e7fac3.js" and "el-item" in "carousel-item". A long name is telling anywhere.
func startsWord(text string, m match) bool {
	const longName = 6
	isWordByte := func(i int) bool { return text[i] >= 'a' && text[i] <= 'z' || text[i] >= '0' && text[i] <= '9' }
	end := m.start
	for end < m.end && isWordByte(end) {
		end++
	}
	return m.start == 0 || end == m.start || end-m.start >= longName || !isWordByte(m.start-1)
}

// standsAlone refuses a match that begins or ends inside a longer word, as "format.com" does in "autoformat.compare".
func standsAlone(text string, m match) bool {
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= 'a' && text[i] <= 'z' }
	insideWord := func(i int) bool { return isLetter(i-1) && isLetter(i) }
	return !insideWord(m.start) && !insideWord(m.end)
}
