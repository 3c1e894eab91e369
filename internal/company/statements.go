package company

import (
	"slices"
	"strconv"
	"strings"
)

var (
	// cues are looked for first, since the patterns are far slower.
	cues = phrases("founded\tfounded, established, since, est., estd, gegründet, seit, fondée, fondé, depuis, fundada, desde, fondata, opgericht\n" +
		"size\temployees, employs, team of, staff, team members, mitarbeiter*, mitarbeitende*, salariés, collaborateurs, empleados, dipendenti\n" +
		"seat\theadquartered, based in, headquarters in\n" +
		"listed\tnyse, nasdaq, tsx, asx, lse, publicly traded\n" +
		"nonprofit\t501(c)*, 501c3, registered charity, nonprofit organization, non-profit organization, not-for-profit organization, non-profit organisation\n" +
		"private\tprivately held, privately owned, privately-held, family-owned, family owned, employee-owned, familienunternehmen\n" +
		"funding\tseries a, series b, series c, series d, bootstrapped, seed round, seed funding")
	sentenceEnd = pattern(`([\p{Ll}\d)]{4}[.!?]) +(\p{Lu})`)
	firstPerson = pattern(`(?i)^(?:[^,]{0,90}, |(?:today|since \d{4}|in \d{4}|seit \d{4}) )?(?:we|wir|seit \d{4} \p{L}+ wir|nous|(?:our|unsere|nos) \d+|our (?:company|firm|business|team|agency|practice|story|family|founding)|the (?:company|firm))\b`)
	opening     = pattern(`(?i)^\W*(?:founded|established|est\.?|estd\.?|since|gegründet|seit|depuis|desde|headquartered|family[- ]owned|(?:proudly )?serving|(?:a )?registered charity)\b`)

	parent = pattern(`(?i)\b(?:subsidiary|division|(?:part|unit|member|brand) of|owned by|acquired by|backed by|partner(?:ed|ship)? with)\b`)

	foundedIn = pattern(`(?i)(?:\b(?:founded|established|est|estd|gegründet|fondée?|fundada|fondata|opgericht)\.?(?: by [^,.\d]{3,60}?)?(?: (?:back )?(?:in|im jahre?|en|em|nel)\b[^.\d]{0,30}?)? (\d{4})\b|\b(\d{4})(?: in \p{L}+)? gegründet)`)
	since     = pattern(`(?i)\b(?:since|seit|depuis|desde) (\d{4})\b`)
	// "Since" also dates awards and partnerships.
	trading   = pattern(`(?i)\b(?:serv(?:ing|ed)|in business|owned|operat|provid|making|craft|trusted|helping|baking|building|manufactur|deliver|speciali[sz]|backen|bauen|beraten|fertigen|liefern|produzieren|familien|für sie)`)
	foundedBy = pattern(`[Ff]ounded (?:in \d{4} )?by ((?:\p{Lu}[\p{L}'’-]+,? ?|and |\p{Lu}\. )+)`)
	headcount = pattern(`(?i)(?:\b(?:employs?|have|has|with|team of|our|unsere|nos|beschäftig\p{L}+|mit|avec) (?:(over|more than|über|mehr als|plus de)|about|around|nearly|approximately|some|rund|etwa)? ?)(\d+(?:[,.]\d{3})*)(\+)? (?:\p{L}+(?:-time)? )?(?:employees|staff|team members|mitarbeit|salariés|collaborateurs)`)
	teamOf    = pattern(`(?i)\b(?:employs?|team of) (?:(over|more than)|about|around|nearly)? ?(\d+(?:,\d{3})*)(\+)? (?:\p{L}+ )?(?:people|professionals|engineers|experts|specialists)`)
	customers = pattern(`(?i)\b(?:companies|businesses|clients|customers|employers|organi[sz]ations|teams|firms|startups|unternehmen mit)\b`)
	seatedIn  = pattern(`(?:[Hh]eadquartered|(?:is|are|re) based|[Hh]eadquarters) in ` + town + `(?:, (?:(` + states + `)\b|(` + provinces + `)\b|(\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)?)))?`)
	ticker    = pattern(`\((?:NYSE|NASDAQ|Nasdaq|TSX|ASX|LSE) ?: ?[A-Z.]{1,6}\)|is (?:a )?publicly traded`)
	round     = pattern(`(?i)\b(?:raised|closed|secured)\b[^.]{0,40}?\b(series [a-d]|seed)\b|\b(bootstrapped)\b`)
	isKind    = pattern(`(?i)\b(?:is|are|as|re) an? [^.]{0,30}(?:501|profit|charity|privately|owned)|^\W*(?:family[- ]owned|(?:a )?registered charity|an? 501)`)
)

// statements reads the sentences in which the organisation speaks of itself.
func (s sheet) statements() (f Facts) {
	lines := s.footer
	if s.role == homePage || s.role == aboutPage {
		lines = slices.Concat([]string{s.Title, s.Description}, s.body, s.footer)
	}
	var weak Facts
	for i, line := range lines {
		if len(line) > 2000 || cues().Find(line) == nil {
			continue
		}
		tagline := i < 2 && s.role == homePage
		for sentence := range strings.SplitSeq(sentenceEnd().ReplaceAllString(line, "$1\n$2"), "\n") {
			if at := parent().FindStringIndex(sentence); at != nil {
				sentence = sentence[:at[0]] // the rest describes another company
			}
			if found := cues().Find(sentence); found != nil && (tagline || s.isOwn(sentence)) {
				f.Fill(s.stated(sentence, found.Has), "")
				if m := since().FindStringSubmatch(sentence); m != nil && (tagline || len(sentence) < 25 || trading().MatchString(sentence)) {
					fill(&weak.Founded, year(m[1]))
				}
			}
		}
	}
	f.Fill(weak, "")
	f.Evidence = nil
	return f
}

// isOwn tells a sentence about the site's owner from one about a customer, a brand it sells or the news.
func (s sheet) isOwn(sentence string) bool {
	if firstPerson().MatchString(sentence) {
		return true
	}
	if opening().MatchString(sentence) {
		// "Founded in 1990, Other Corp is..." names its subject after the comma.
		_, subject, _ := strings.Cut(sentence, ", ")
		return len(subject) < 25 || !startsUpper(subject) || s.site.mentioned(sentence)
	}
	return s.site.mentioned(sentence[:min(len(sentence), 70)])
}

func (s sheet) stated(sentence string, cue func(string) bool) (f Facts) {
	match := func(label string, find func(string) []string) []string {
		if !cue(label) {
			return nil
		}
		return find(sentence)
	}
	if m := match("founded", foundedIn().FindStringSubmatch); m != nil {
		f.Founded = year(m[1] + m[2])
	}
	if m := match("founded", foundedBy().FindStringSubmatch); m != nil {
		f.People = persons(m[1], "Founder")
	}
	m := match("size", headcount().FindStringSubmatch)
	if m == nil {
		m = match("size", teamOf().FindStringSubmatch)
	}
	if m != nil && !customers().MatchString(sentence[:strings.Index(sentence, m[0])+len(m[0])]) {
		count, _ := strconv.ParseFloat(digits(m[2]), 64)
		if m[1]+m[3] != "" {
			count++
		}
		f.Employees = EmployeeRange(count)
	}
	if m := match("seat", seatedIn().FindStringSubmatch); m != nil {
		f.Headquarters = placeOf(m[1], m[2], m[3], m[4])
	}
	if m := match("funding", round().FindStringSubmatch); m != nil {
		stage := strings.ToLower(m[1] + m[2])
		f.Funding = strings.ToUpper(stage[:1]) + stage[1:]
		if letter, ok := strings.CutPrefix(stage, "series "); ok {
			f.Funding = "Series " + strings.ToUpper(letter)
		}
	}
	switch {
	case cue("listed") && s.isListed(sentence):
		f.Type, f.Funding = Public, Public
	case match("nonprofit", isKind().FindStringSubmatch) != nil:
		f.Type = Nonprofit
	case match("private", isKind().FindStringSubmatch) != nil:
		f.Type = Private
	}
	return f
}

// isListed asks for the site's own name just before the ticker, since a parent's is often given.
func (s sheet) isListed(sentence string) bool {
	at := ticker().FindStringIndex(sentence)
	if at == nil {
		return false
	}
	words := strings.Fields(sentence[:at[0]])
	return s.site.mentioned(strings.Join(words[max(len(words)-4, 0):], " "))
}

var stateAlone = pattern(`^(?:` + states + `)$`)

func placeOf(city, state, province, country string) Place {
	if town, code, ok := strings.Cut(city, " "); ok && state == "" && len(code) == 2 && stateAlone().MatchString(code) {
		city, state = town, code
	}
	switch {
	case state != "":
		return Place{city, state, CountryName("US")}
	case province != "":
		return Place{city, province, CountryName("CA")}
	case CountryName(city) != "":
		return Place{Country: CountryName(city)}
	case stateAlone().MatchString(city) && city != "New York" && city != "Washington":
		return Place{State: city, Country: CountryName("US")}
	}
	return Place{City: city, Country: CountryName(country)}
}
