package classify

import (
	"slices"
	"strings"

	"sitelens/internal/page"
	"sitelens/internal/phrase"
	"sitelens/internal/taxonomy"
)

// sign is something in a page's markup or address that shows what kind of site it is, which its
// words alone may not: a shop's page about bicycles reads much like a magazine's.
type sign struct {
	name    string
	filter  int // index in taxonomy.Filtering
	logOdds float32
}

func signNames(signs []sign, filter int) []string {
	var names []string
	for _, s := range signs {
		if s.filter == filter {
			names = append(names, "("+s.name+")")
		}
	}
	return names
}

func siteSigns(p *page.Page) []sign {
	var signs []sign
	add := func(present bool, name, filterID string, logOdds float32) {
		if filter, ok := taxonomy.Filtering().Index(filterID); ok && present {
			signs = append(signs, sign{name, filter, logOdds})
		}
	}
	ogType := strings.ToLower(p.MetaContent("og:type"))
	generator := strings.ToLower(p.MetaContent("generator"))
	links := countLinks(p)

	add(strings.Contains(ogType, "product") || p.MetaContent("product:price:amount", "og:price:amount") != "" ||
		declares(p, `Offer"`, `OnlineStore"`), "product markup", "shopping", 2.5)
	add(links.cart > 0, "a link to a cart", "shopping", 3.5)
	// Makers and software firms list products too, so the links count only with prices or a cart.
	add(links.product >= 5 && (links.cart > 0 || strings.Count(p.Text, "$")+strings.Count(p.Text, "€")+strings.Count(p.Text, "£") >= 3), "links to products", "shopping", 2)
	add(hasNewsSections(p.Navigation), "a newspaper's sections", "news-media", 3)
	add(declares(p, `NewsArticle"`, `"NewsMediaOrganization"`), "news markup", "news-media", 3.5)
	add(declares(p, `"DiscussionForumPosting"`, `"QAPage"`) || links.forum >= 5 ||
		containsAny(generator, "discourse", "vbulletin", "discuz", "mybb", "phpbb"), "forum software", "forums-message-boards", 5)
	add(declares(p, `"BlogPosting"`) || containsAny(generator, "blogger", "wordpress.com", "typepad"), "blog markup", "blogs-personal-sites", 1.5)
	add(declares(p, `"JobPosting"`), "job markup", "job-search", 3)
	add(strings.HasPrefix(p.MetaContent("rating"), "RTA-") || strings.EqualFold(p.MetaContent("rating"), "adult"), "an adults-only label", "adult", 4)
	// Words alone would condemn every registrar and every bank's sign-in page. For a page these two
	// come from page.Judge and from the threat checks.
	add(true, "", "parked-for-sale-domains", -30)
	add(true, "", "phishing-suspicious", -30)
	if p.URL != nil {
		// Registries reserve these names, at the top level or below a country's code.
		labels := strings.Split(p.URL.Hostname(), ".")
		last := len(labels) - 1
		under := func(names ...string) bool {
			return slices.Contains(names, labels[last]) || (last >= 2 && len(labels[last]) == 2 && slices.Contains(names, labels[last-1]))
		}
		add(under("gov", "mil", "gouv", "gob", "govt"), "a government domain", "government", 5)
		add(under("edu", "sch") || (under("ac") && labels[last] != "ac"), "a school's domain", "education-reference", 4)
		add(slices.Contains([]string{"xxx", "porn", "adult", "sex"}, labels[last]), "an adult domain", "adult", 4)
	}
	return signs
}

// declares searches the raw JSON-LD for the ends of type names, which costs far less than decoding it.
func declares(p *page.Page, types ...string) bool {
	return slices.ContainsFunc(p.JSONLD, func(block string) bool { return containsAny(block, types...) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// hasNewsSections reports whether a menu has entries for both politics or world news and sport.
func hasNewsSections(menu string) bool {
	var politics, sport bool
	for entry := range strings.Lines(strings.ToLower(phrase.Clip(menu, 2*partLimit))) {
		switch strings.TrimSpace(entry) {
		case "politics", "world", "opinion", "local news", "politik", "politique", "política", "politica", "polityka", "politiek",
			"siyaset", "gündem", "nasional", "политика", "політика", "سياسة", "سیاسی", "政治", "国际", "国際", "时政", "정치":
			politics = true
		case "sport", "sports", "deportes", "esportes", "esporte", "desporto", "spor", "olahraga", "спорт", "رياضة", "ورزشی", "スポーツ", "体育", "스포츠":
			sport = true
		}
	}
	return politics && sport
}

type linkCounts struct{ cart, product, forum int }

func countLinks(p *page.Page) (counts linkCounts) {
	for _, link := range p.Links {
		path, _, _ := strings.Cut(link.Href, "?")
		switch name := strings.TrimSuffix(path, "/"); strings.ToLower(name[strings.LastIndexByte(name, '/')+1:]) {
		case "cart", "basket", "bag", "checkout", "shopping-cart", "shoppingcart", "shopping-bag", "cart.php", "cart.aspx",
			"warenkorb", "panier", "carrito", "carrinho", "carrello", "koszyk", "winkelwagen":
			counts.cart++
		case "viewtopic.php", "viewforum.php", "showthread.php", "forumdisplay.php", "memberlist.php", "member.php", "forum.php":
			counts.forum++
		default:
			if link.Region == page.RegionBody && containsAny(path, "/threads/", "/thread-") {
				counts.forum++
			} else if containsAny(path, "/product/", "/products/", "/collections/", "/product-category/") {
				counts.product++
			}
		}
	}
	return counts
}
