package adrisk

import (
	"slices"
	"strings"
	"testing"
)

const (
	game = `<title>Pirate Pete's Treasure Maze - free games for kids</title><h1>Treasure Maze</h1>
		<p>Ahoy! Steer Pete and his parrot through the maze, collect stars and unlock silly hats. Then print a coloring page.</p>`
	signUp   = `<form><input name="firstName"><input placeholder="Your e-mail address"><button>Sign up</button></form>`
	adPixels = `<script>fbq('init', '1')</script><img width="1" src="https://googleads.g.doubleclick.net/pagead/view">`
)

func coppa(markup string) COPPA {
	return ScoreCOPPA(COPPAInput{Page: parse("https://site.example/", markup)})
}

func TestChildrensGame(t *testing.T) {
	for name, c := range map[string]struct{ extra, levels string }{
		"alone":                   {"", "LOW"},
		"with site analytics":     {`<script src="https://www.google-analytics.com/analytics.js"></script>`, "LOW"},
		"made by a parent":        {`<p>Hey kids! I made this with my kids.</p>`, "LOW"},
		"with a teachers' corner": {signUp + adPixels + `<p>Teachers can download worksheets for the classroom.</p>`, "HIGH CRITICAL"},
		"with free prizes":        {`<p>It never costs real money.</p>`, "LOW"},
		"with a search box":       {`<form><input name="q" placeholder="Search by name"></form>`, "LOW"},
		"with a stock sentence":   {`<footer>This site is not intended for children under 13.</footer>`, "LOW"},
		"with a form and pixels":  {signUp + adPixels, "HIGH CRITICAL"},
		"with a casino's text ad": {`<p>Sponsored: online casino, free spins, win real money!</p>`, "MEDIUM"},
		"and an unread policy":    {signUp + adPixels + `<a href="/privacy">Privacy</a>`, "HIGH CRITICAL"},
		"and a casino's ad":       {signUp + adPixels + `<div class="ad"><a href="https://win.example/">Casino bonus</a></div>`, "CRITICAL"},
	} {
		if r := coppa(game + c.extra); !r.Classification.ChildDirected || !slices.Contains(strings.Fields(c.levels), r.Level) {
			t.Errorf("%s: want child-directed and %s, got %+v", name, c.levels, r)
		}
	}
}

func TestPagesAboutChildrenAreNotForThem(t *testing.T) {
	for _, markup := range []string{
		`<title>Sunny Days Kids Clinic</title><p>We make a visit to the doctor fun for kids of all ages. Our pediatricians see patients from birth to 18.
			Book an appointment for your child.</p>`,
		`<title>Ten rainy-day games my kids love | Crumbs and Crayons</title><p>Motherhood is mostly snacks. My daughter is four and my son is six, and these are
			the crafts and games that buy me a hot coffee. Try them with your kids this weekend.</p>`,
		`<title>Easy crafts for kids</title><p>As a dad I like anything that takes ten minutes. These coloring pages and games for kids suit ages 3-6, and my twins adore them.</p>`,
		`<title>Bastelideen für Kinder</title><p>Als Mama kenne ich lange Regentage. Diese Ausmalbilder und Kinderspiele für 3 bis 6 Jahre lieben meine Kinder.</p>`,
		`<title>Checkout | Happy Hippo Toys</title><h1>Order summary</h1><p>Rainbow unicorn plush, ages 3-6, $19. Dinosaur puzzle for kids, $9.</p>
			<h2>Shipping address</h2><p>Free shipping over $35.</p>`,
		`<title>Fluffy Bunny Slots - play fun games</title><p>Spin with cute cartoon bunnies at our online casino. Win real money and 50 free spins.</p>`,
		`<title>Toy Town - toys and games for kids</title><p>Dinosaur set, ages 3-6, $24.99. Add to cart. Free shipping on orders over $35.</p>`,
		`<title>Teaching fractions in 3rd grade</title><p>A lesson plan. Students will name halves. Give your students paper circles to fold.</p>`,
		`<title>Kinderarztpraxis am Park</title><p>Wir sind für Ihr Kind da: Vorsorge, Impfungen und Beratung für Eltern.</p>`,
		`<title>Pixel Dojo - games and more</title><p>Fun new games every day. Watch the gameplay trailer, read the patch notes and pre-order the DLC.</p>`,
		`<title>Bayview College</title><p>Our students learn by doing, and volunteer at the Boys and Girls Club.</p>`,
		`<title>Office chairs</title><p>Ergonomic chairs for long days at the desk. You must be 13 or older to use this site.</p>`,
	} {
		if r := coppa(markup + signUp + adPixels); r.Classification.ChildDirected || r.Level != "LOW" {
			t.Errorf("%.50s: got %+v", markup, r)
		}
	}
}

func TestAnInnerPageThatAddressesParentsIsTheirs(t *testing.T) {
	const markup = `<title>Bedtime stories for kids</title><p>Little ones fight sleep. These fairy tales for ages 2-5 help your child wind down.</p>`
	if r := ScoreCOPPA(COPPAInput{Page: parse("https://site.example/sleep/stories", markup)}); r.Classification.ChildDirected {
		t.Errorf("got %+v", r.Parts.ChildDirected)
	}
}

func TestWorksheetSitesAreForAdults(t *testing.T) {
	for _, markup := range []string{
		`<title>Free printable worksheets for kids, grades K-5</title><p>Thousands of phonics, times tables and coloring pages for ages 4-11. Made for teachers and parents.</p>`,
		`<title>Kindergarten math worksheets and games for kids</title><p>Fun counting practice for ages 4-6. Each PDF has an answer key.</p>`,
		`<title>Little Acorn Learning</title><meta name="description" content="Fun preschool printables and alphabet activities for kids ages 2-6.">
			<nav><a href="/h">Homeschool</a></nav><p>Letter tracing, phonics and nursery rhymes for preschool and kindergarten.</p>`,
		`<title>Sunny Class - fun learning for kids</title><p>Phonics worksheets for ages 5-7, trusted by teachers. Download them for the classroom.</p>`,
		`<title>Arbeitsblätter für Kinder in der Grundschule</title><p>Ausmalbilder und Rätsel für 6 bis 10 Jahre, kostenlos zum Ausdrucken, mit Lösungen.</p>`,
		`<title>Fichas para imprimir para niños de primaria</title><p>Sumas, letras y dibujos para colorear, para docentes y padres.</p>`,
	} {
		if r := coppa(markup + signUp + adPixels); r.Classification.ChildDirected || r.Level != "LOW" {
			t.Errorf("%.50s: got %+v", markup, r)
		}
	}
}

func TestChildrensPagesInOtherLanguages(t *testing.T) {
	for _, title := range []string{
		"Mal- und Ratespiele für Kinder mit Igel Ida", "Coloriages et petits jeux pour les enfants", "Juegos de animales para niños de primaria",
		"Весёлые игры и загадки для детей", "子ども向けの無料パズルゲーム", "儿童益智游戏和动画",
	} {
		if r := coppa("<title>" + title + "</title>"); !r.Classification.ChildDirected {
			t.Errorf("%s: got %+v", title, r.Parts.ChildDirected)
		}
	}
}

func TestFormSignals(t *testing.T) {
	for form, want := range map[string]string{
		`<input aria-label="Email" placeholder="Email">`:                      "email: the field “Email”",
		`<input type="file" name="drawing">`:                                  "upload: ",
		`<label>Which school? <input name="x"></label>`:                       "school: ",
		`<input name="birth_year"><input type="email">`:                       "age_question: asked before",
		`<input type="email"><input name="birth_year">`:                       "age_question: not asked before",
		`<label><input type="checkbox"> I am over 13</label>`:                 "age_gate: leading",
		`<script>navigator.geolocation.getCurrentPosition(show)</script>`:     "location: ",
		`<label>Parent's email <input type="email"></label><input id="nick">`: "collection: none seen",
	} {
		parts := coppa(game + "<form>" + form + "</form>").Parts
		if signals := slices.Concat(parts.Collection.Signals, parts.ControlsAbsent.Signals); !slices.ContainsFunc(signals, func(s string) bool { return strings.HasPrefix(s, want) }) {
			t.Errorf("%s: no %q in %q", form, want, signals)
		}
	}
}
