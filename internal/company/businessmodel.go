package company

import (
	"strings"

	"sitelens/internal/phrase"
)

// Advertising is the business model of a site that sells its readers' attention.
const Advertising = "Advertising and subscriptions"

var modelSigns = phrases(`Marketplace	become a seller, start selling, list your property, post an ad, become a host, post a job, sell with us, list your business, post a project, seller center
SaaS	free trial, start for free, try for free, try it free, book a demo, request a demo, get a demo, schedule a demo, request demo, pricing, integrations, api docs, api reference, contact sales, kostenlos testen
E-commerce	add to cart, add to bag, add to basket, cart, checkout, shop now, shop all, free shipping, shipping policy, track order, order status, refund policy, return policy, best sellers, new arrivals, warenkorb, panier, carrito, carrinho, корзина, 购物车, カート
` + Advertising + `	advertise with us, advertise, advertising, media kit, subscribe now, e-edition, editorial policy, editorial guidelines, newsletters, opinion, mediadaten, e-paper
Donations	donate, donate now, ways to give, make a donation, volunteer, get involved, give now, spenden, faire un don
Services	request a quote, get a quote, free quote, free estimate, free consultation, book an appointment, request an appointment, schedule an appointment, book appointment, our services, services, practice areas, service areas, new patients, leistungen`)

// businessModel goes by what a site's links invite visitors to do. It takes two different
// signs, more on a page of many links, and more than all other models have together.
func (s sheet) businessModel() (model, signs string) {
	if s.role != homePage || s.site.restrictedType() != "" {
		return "", ""
	}
	var labels strings.Builder
	for _, link := range s.Links {
		if len(link.Text) < 30 && labels.Len() < bodyBytes {
			labels.WriteString(link.Text + "\n")
		}
	}
	found := modelSigns().Find(labels.String(), s.Navigation)
	var best []string
	for _, m := range found {
		if own := found.Phrases(m.Label); len(own) > len(best) {
			model, best = m.Label, own
		}
	}
	if len(best) < 2+len(s.Links)/250 || 2*len(best) <= len(found) {
		return "", ""
	}
	return model, phrase.Quote(best) + " in the links"
}
