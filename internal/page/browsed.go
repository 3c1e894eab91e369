package page

// Browsed is what a browser saw of a page beyond its markup.
type Browsed struct {
	Requests   []string // every address that the page asked for
	ScriptURLs []string
	Cookies    []BrowserCookie
	// Globals holds the JavaScript property paths that were asked for and are
	// defined, each with its value if that is a string or a number.
	Globals map[string]string
	Bidders []string // codes that Prebid was given or has called

	AdSlots int // ad boxes that take up room
	// AdShare is their part of the laid-out page's area, from 0 to 1.
	AdShare  float64
	Autoplay bool // a video played without being asked to
}

// BrowserCookie is a cookie that the browser held when the page had loaded.
type BrowserCookie struct {
	Name, Value, Domain string
	Persistent          bool // it outlives the browser session
}
