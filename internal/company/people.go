package company

import (
	"strings"
	"unicode"
)

var (
	personShape = pattern(`^(?:(?:Dr|Prof|Mr|Ms|Mrs)\.? )*\p{Lu}[\p{Ll}'’][\p{L}'’-]*(?: (?:\p{Lu}\.|van|von|der|de|da|di|\p{Lu}[\p{Ll}'’][\p{L}'’-]*)){0,2} \p{Lu}[\p{Ll}'’][\p{L}'’-]*$`)
	// The whole text must be roles: "CEO, Other Corp" signs a testimonial.
	leadingRole = pattern(`(?i)^(?:(?:co-? ?founder|founder|owner|C[EFOTMI]O|chief [a-z ]{3,25} officer|chief executive|(?:vice )?president|(?:executive )?chair(?:man|woman)?|` +
		`(?:managing|executive) (?:director|partner)|founding partner|general manager|editor[- ]in[- ]chief|geschäftsführer(?:in)?|gründer(?:in)?|inhaber(?:in)?|fondat(?:eur|rice)|directeur général)(?:\s*(?:[,&/|+]|and|und)\s*|$))+$`)
	officers  = pattern(`(?i)^(Geschäftsführ(?:er(?:in)?|ung)|Vorstand|Inhaber(?:in)?|Vertreten durch|Managing Directors?|Represented by|CEO|Directeur de la publication|Gérant)(?: (?:den|die) Geschäftsführer(?:in)?)?\s*(?::\s*|$)(.*)`)
	nameBreak = pattern(`\s*(?:[,;&]|\bund\b|\band\b|\(.*?\))\s*`)
	roleBreak = pattern(`, | [-–—|] `)
)

func isLeadingRole(text string) bool { return len(text) < 70 && leadingRole().MatchString(text) }

func isPersonName(text string) bool {
	if len(text) > 50 || !personShape().MatchString(text) {
		return false
	}
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if among(" our the meet team leadership read more about us board view bio profile contact officer director president founder company group inc management message from executive learn story ", word) {
			return false
		}
	}
	return true
}

// people reads team lists and imprints. A home page is left out, since the chiefs named there are mostly customers'.
func (s sheet) people() (found []Person) {
	if s.role != aboutPage && s.role != imprintPage {
		return nil
	}
	for i, line := range s.body {
		if len(line) > 200 || len(found) >= maxListed {
			continue
		}
		next := ""
		if i+1 < len(s.body) {
			next = s.body[i+1]
		}
		if m := officers().FindStringSubmatch(line); m != nil && s.role == imprintPage {
			if m[2] == "" {
				m[2] = next
			}
			found = append(found, persons(m[2], m[1])...)
			continue
		}
		if i > 0 && strings.LastIndexFunc(s.body[i-1], func(r rune) bool { return r == '"' || unicode.Is(unicode.Pf, r) }) >= max(len(s.body[i-1])-3, 0) {
			continue // it signs a quotation
		}
		if parts := roleBreak().Split(line, 2); len(parts) == 2 {
			line, next = parts[0], parts[1]
		}
		if isLeadingRole(next) && isPersonName(line) {
			found = append(found, Person{line, next})
		}
	}
	return found
}

func persons(list, role string) (found []Person) {
	for _, name := range nameBreak().Split(list, maxListed) {
		if name = strings.TrimRight(name, ". "); isPersonName(name) {
			found = append(found, Person{name, role})
		}
	}
	return found
}
