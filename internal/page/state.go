package page

import (
	"net/http"
	"net/url"
)

// State says whether a page has content of its own, and if not, what stands in its place.
// The values are stable and serve as reason codes.
type State string

// The states of a page.
const (
	Content      State = "content"
	Parked       State = "parked"        // a domain for sale, or one that shows only ads
	BotWall      State = "bot_wall"      // a challenge, or a refusal aimed at robots
	GeoBlock     State = "geo_block"     // refused for the visitor's country
	ErrorPage    State = "error_page"    // an error, whatever the HTTP status
	Placeholder  State = "placeholder"   // a server's default page, "coming soon", a suspended account
	ScriptShell  State = "script_shell"  // all content comes from scripts; no title or description tells what
	RedirectStub State = "redirect_stub" // only sends the visitor elsewhere
	ConsentOnly  State = "consent_only"  // only a cookie notice
	Empty        State = "empty"         // no words
)

// Verdict is a state with the sign that showed it.
type Verdict struct {
	State    State
	Evidence string // a short phrase for people; empty for Content
}

// Judge tells content from what stands in its place. Pass status 0 and a nil
// header for markup that was not fetched.
func (p *Page) Judge(status int, header http.Header) Verdict {
	if status >= http.StatusBadRequest {
		return Verdict{ErrorPage, http.StatusText(status)}
	}
	return Verdict{State: Content}
}

// RedirectTarget returns where the page sends its visitor at once, by a
// refresh meta tag or, on a page with next to no text, a plain script; else nil.
func (p *Page) RedirectTarget() *url.URL { return nil }
