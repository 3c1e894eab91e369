package company

import (
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"sitelens/internal/page"
)

var (
	emailShape = pattern(`[A-Za-z0-9][\w.+-]{0,63}@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}`)
	// A number needs a label, a country code or the North American shape: other digits are prices and registrations.
	phoneShape = pattern(`(?i)(fax\W{0,4})?(?:\b(?:tel|phone|telephone|telefon|teléfono|téléphone|tél|call(?: us)?(?: at| on)?)[.:\s]+(\(?\+?\d[\d ()./-]{5,18}\d)|(\+\d[\d ()./-]{7,18}\d)|((?:\b1[-. ])?(?:\([2-9]\d\d\) ?|\b[2-9]\d\d[-.])\d{3}[-. ]\d{4}\b))`)
)

func emails(texts ...string) (found []string) {
	for _, text := range texts {
		for _, address := range emailShape().FindAllString(strings.ToLower(text), maxListed) {
			_, host, _ := strings.Cut(address, "@")
			if !among(" example.com domain.com email.com yourdomain.com mysite.com yoursite.com company.com ", host) && !among(" png jpg svg webp gif ", host[strings.LastIndexByte(host, '.')+1:]) {
				found = append(found, address)
			}
		}
	}
	return found
}

func phones(texts ...string) (found []string) {
	for _, text := range texts {
		text = strings.Trim(tidy(text), "/")
		// A number that was cut short, or ran on into other text.
		if strings.Count(text, "(") != strings.Count(text, ")") || (strings.HasPrefix(text, "+1") && len(digits(text)) != 11) {
			continue
		}
		if d := digits(text); len(d) >= 7 && len(d) <= 15 && strings.Trim(text, "0123456789+()-./ ") == "" && !strings.Contains(d, "1234567890") && strings.Trim(d, d[:1]) != "" {
			found = append(found, text)
		}
	}
	return found
}

// phoneKey is equal for a number with and without its country and area prefixes.
func phoneKey(phone string) string {
	d := digits(phone)
	return d[max(len(d)-8, 0):]
}

// speaksForSite reports whether a link stands where the site puts its own details.
func (s sheet) speaksForSite(link page.Link) bool {
	switch link.Region {
	case page.RegionFooter, page.RegionNavigation:
		return true
	case page.RegionBody, page.RegionAside:
		return s.role < privacyPage
	}
	return false
}

func (s sheet) linked() (f Facts) {
	f.Profiles = s.profiles()
	for _, link := range s.Links {
		if !s.speaksForSite(link) || len(f.Emails)+len(f.Phones) > 100 {
			continue
		}
		scheme, rest, _ := strings.Cut(strings.TrimSpace(link.Href), ":")
		if _, hidden, ok := strings.Cut(link.Href, "/cdn-cgi/l/email-protection#"); ok {
			scheme, rest = "mailto", unmask(hidden)
		}
		switch scheme = strings.ToLower(scheme); scheme {
		case "mailto", "tel":
			rest, _, _ = strings.Cut(rest, "?")
			rest, _ = url.PathUnescape(rest)
			if scheme == "tel" {
				f.Phones = append(f.Phones, phones(rest)...)
			} else if link.Region == page.RegionFooter || link.Region == page.RegionNavigation || s.role == contactPage {
				f.Emails = append(f.Emails, emails(rest)...)
			} else {
				f.Emails = append(f.Emails, s.ownEmails(rest)...)
			}
		}
	}
	return f
}

// unmask reads an address that Cloudflare has rewritten: the first byte is XORed into the others.
func unmask(text string) string {
	data, err := hex.DecodeString(text)
	if err != nil || len(data) == 0 {
		return ""
	}
	for i := range data[1:] {
		data[i+1] ^= data[0]
	}
	return string(data[1:])
}

// ownEmails leaves out the addresses of regulators, partners and readers.
func (s sheet) ownEmails(text string) []string {
	return slices.DeleteFunc(emails(text), func(address string) bool {
		user, host, _ := strings.Cut(address, "@")
		label, _, _ := strings.Cut(host, ".")
		return s.site.domain != "" && !s.site.owns(&url.URL{Host: host}) && !s.site.Matches(label) && !s.site.Matches(user)
	})
}

func (s sheet) writtenContacts() (addresses, numbers []string) {
	spelledOut := strings.NewReplacer(" [at] ", "@", "[at]", "@", " (at) ", "@", "(at)", "@", " [dot] ", ".", "[dot]", ".")
	previous := ""
	for i, line := range slices.Concat(s.footer, s.body) {
		if strings.Contains(line, "@") || strings.Contains(line, "at]") || strings.Contains(line, "(at)") {
			addresses = append(addresses, s.ownEmails(spelledOut.Replace(line))...)
		}
		// A privacy policy gives regulators' numbers, and an imprint does so after its owner's.
		others := i >= len(s.footer) && (s.role == privacyPage || (s.role == imprintPage && len(numbers) > 0))
		if !others && len(line) < 300 && len(numbers) < maxListed && len(digits(line)) >= 7 && squash(previous) != "fax" {
			for _, m := range phoneShape().FindAllStringSubmatch(line, 3) {
				if m[1] == "" {
					numbers = append(numbers, phones(m[2]+m[3]+m[4])...)
				}
			}
		}
		previous = line[:min(len(line), 8)]
	}
	return addresses, numbers
}
