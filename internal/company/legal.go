package company

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// legalForms are spelled as in names, without full stops. Those that are also common words or states are left out.
const legalForms = " Inc INC Incorporated LLC Llc LLP LP PLLC PC Ltd LTD Limited Corp Corporation PLC plc Plc GmbH mbH gGmbH AG KG KGaA OHG GbR UG SE eV eG " +
	"SA SAS SARL Sarl SpA Srl SRL SL SLU BV NV AB ASA A/S ApS Oy Oyj Ltda LTDA Lda sro Kft Zrt Bhd KK "

func isCopyright(line string) bool {
	return len(line) < 500 && (strings.ContainsAny(line, "©Ⓒⓒ") || strings.Contains(line, "opyright ") || strings.Contains(line, "COPYRIGHT ") || strings.Contains(line, "ights reserved") || strings.Contains(line, "ights Reserved"))
}

var (
	noticeStart = pattern(`(?i)^.*?(?:(?:©|Ⓒ|\(c\)|copyright)[\s:]*)+(?:(?:19|20)\d\d(?:[-–]\d\d\b)?|present|by\b|[-–—,.|\s©]|copyright)*`)
	noticeEnd   = pattern(`(?i)\s*(?:[|•·©]|\s[-–—/]\s|\b(?:19|20)\d\d\b|\b(?:all rights?|alle rechte|tous droits|todos os|todos los|tutti i|powered by|designed by|design by|website by|site by|theme|privacy|terms|and/or|or its|and its)\b).*$`)
	// nonLatinName is a Japanese, Chinese, Korean or Russian name with its legal form, which may come first.
	nonLatinName = pattern(`[\p{L}・]{2,30}(?:株式会社|有限会社|合同会社|有限责任公司|有限公司)|(?:株式会社|有限会社|合同会社|주식회사|\(주\)|㈜) ?[\p{L}・]{2,30}|(?:ООО|[ПЗО]?АО) [«"][^»"]{2,60}[»"]`)
	// A credit names a photographer, a data supplier or the maker of the site's software.
	credit = pattern(`(?i)\b(?:photo|foto|image|getty|shutterstock|openstreetmap|map data|reuters|associated press|factset|themes?\b|powered by|software|platform by|xenforo|vbulletin|phpbb|jelsoft|invision|simple machines)`)
)

// notice is a copyright notice.
type notice struct {
	holder string
	credit bool // it reads as a credit, as that of a software company may
}

// readNotices returns the last on the page first.
func (s sheet) readNotices() (notices []notice) {
	for _, line := range slices.Backward(slices.Concat(s.body[max(len(s.body)-8, 0):], s.footer)) {
		if !isCopyright(line) {
			continue
		}
		if holder := strings.Trim(noticeEnd().ReplaceAllString(noticeStart().ReplaceAllString(line, ""), ""), " ,"); holder != "" {
			before, _, _ := strings.Cut(line, holder)
			notices = append(notices, notice{holder, credit().MatchString(before + holder)})
		}
	}
	return notices
}

// holders returns who the copyright notices name, without the credits to others.
func (s sheet) holders() (names []string) {
	for _, n := range s.notices {
		if !n.credit || s.site.Matches(n.holder) {
			names = append(names, n.holder)
		}
	}
	return names
}

func (s sheet) copyrightHolder() string {
	for _, holder := range s.holders() {
		if holder, _, _ = strings.Cut(holder, ". "); s.site.Matches(holder) && isCapitalised(holder) && strings.Count(holder, " ") < 4 {
			return strings.TrimSuffix(holder, ".")
		}
	}
	return ""
}

// legalName trusts an imprint and a copyright notice. Elsewhere, a company must bear the site's name.
func (s sheet) legalName() string {
	var named []string
	for _, line := range slices.Concat(s.holders(), s.footer, s.body) {
		named = append(named, legalNames(line)...)
	}
	if at := slices.IndexFunc(named, s.site.Matches); at >= 0 {
		return named[at]
	}
	trusted := s.holders()
	if s.role == imprintPage {
		trusted = slices.Concat(s.body[:min(len(s.body), 8)], trusted)
	}
	for _, line := range trusted {
		if name := nonLatinName().FindString(strings.ReplaceAll(line, "版权所有", " ")); name != "" {
			return name
		}
		if names := legalNames(line); len(names) > 0 && strings.HasPrefix(line, names[0]) {
			return names[0]
		}
	}
	return ""
}

// legalNames returns each run of capitalised words that ends in a legal form.
func legalNames(line string) (names []string) {
	words := strings.Fields(line)
	for i := 1; i < len(words) && len(names) < maxListed; i++ {
		if !isLegalForm(words[i]) {
			continue
		}
		start := i
		for start > 0 && i-start < 7 && continuesName(words[start-1], start == i) {
			start--
		}
		// Two companies may be named in a row.
		for at := i - 2; at > start; at-- {
			if words[at] == "Company" || isLegalForm(words[at]) {
				start = at + 1
			}
		}
		for start < i && !startsUpper(words[start]) {
			start++
		}
		if start == i && i == 1 && !strings.ContainsAny(words[0], ":©") {
			start = 0 // a name in lower case, alone on its line
		}
		first := i
		for next := i + 1; next < min(len(words), i+4) && !strings.HasSuffix(words[i], ",") && (isLegalForm(words[next]) || among(" & Co Co. ", words[next])); next++ {
			if isLegalForm(words[next]) {
				i = next
			}
		}
		// "Limited" and "PC" are also plain words, which a sentence goes on after.
		plain := among(" Limited PC LP SE SA AB SL Corporation ", words[i]) && i+1 < len(words) && startsUpper(words[i+1])
		if name := strings.TrimRight(strings.Join(words[start:i+1], " "), ",;:)"); start < first && !plain {
			if form := strings.TrimRight(words[i], ".,;:)"); !among(" Inc Ltd Corp Ltda ", form) && !strings.Contains(form, ".") {
				name = strings.TrimSuffix(name, ".")
			}
			names = append(names, strings.NewReplacer("®", "", "™", "").Replace(name))
		}
	}
	return names
}

func isLegalForm(word string) bool {
	if len(word) < 2 || len(word) > 13 || !(word[0] < 'a' || word[1] == '.' || word[0] == 'p' || word[1] == 'G') {
		return false
	}
	return among(legalForms, strings.ReplaceAll(strings.TrimRight(word, ",;:)"), ".", ""))
}

func continuesName(word string, beforeForm bool) bool {
	last := word[len(word)-1]
	switch {
	case among(" & and of und + de ", word):
		return !beforeForm
	case last == ':' || last == ';' || last == '!' || last == '?' || (last == ',' && !beforeForm) || (last == '.' && len(word) > 4):
		return false
	case year(word) > 1900 || among(" Copyright About Welcome At By Contact From With Die Der Why ", word):
		return false
	}
	return startsUpper(word) || (word[0] == '(' && last == ')' && len(word) > 3)
}

// startsUpper also holds for names such as "3M" and "eBay".
func startsUpper(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	second, _ := utf8.DecodeRuneInString(word[size:])
	return unicode.IsUpper(first) || unicode.IsDigit(first) || (unicode.IsLetter(first) && unicode.IsUpper(second))
}
