// Package render loads a page in headless Chromium.
//
// The browser has no network of its own: every name it tries fails, and so does
// its proxy. Each request is paused and answered through the caller's HTTP
// client instead, so the address guard, the proxy and the trusted certificates
// are those of every other fetch, and Chromium's own calls home go nowhere.
package render

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/cdproto/browser"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"sitelens/internal/fetch"
	"sitelens/internal/page"
)

// The defaults of Config.
const (
	DefaultPages   = 2
	DefaultTimeout = 12 * time.Second
)

// The size of the window in CSS pixels: a usual desktop, for which the ad-share criteria are written.
const windowWidth, windowHeight = 1366, 900

//go:embed inspect.js
var inspectScript string

// Config holds what a Browser works with. Only Client is needed.
type Config struct {
	// Client answers every request of the browser. It must not follow redirects.
	Client *http.Client
	// Path is the browser's program. Default: the first one found.
	Path      string
	UserAgent string
	// Pages is how many are open at once. Each is a browser of its own, of some hundred megabytes.
	Pages int
	// Timeout ends a page's browser, whatever it is doing. The page gets two thirds of it to load.
	Timeout time.Duration
	// SlotWords mark an ad slot in an id or class.
	SlotWords []string
	// Globals, if set, names the JavaScript property paths to read.
	Globals func(context.Context) []string
}

// Browser is safe for concurrent use. It holds no process between pages.
type Browser struct {
	cfg   Config
	slots chan struct{}
	open  context.Context // ends on Close
	close context.CancelFunc
}

// New finds the browser's program, and starts nothing.
func New(cfg Config) (*Browser, error) {
	var err error
	if cfg.Path, err = find(cfg.Path); err != nil {
		return nil, err
	}
	cfg.UserAgent, cfg.Timeout = cmp.Or(cfg.UserAgent, fetch.DefaultUserAgent), cmp.Or(cfg.Timeout, DefaultTimeout)
	b := &Browser{cfg: cfg, slots: make(chan struct{}, cmp.Or(cfg.Pages, DefaultPages))}
	b.open, b.close = context.WithCancel(context.Background())
	return b, nil
}

// Close ends the pages that are open, and waits until their processes and files are gone. Call it once.
func (b *Browser) Close() error {
	b.close()
	for range cap(b.slots) {
		b.slots <- struct{}{}
	}
	return nil
}

func find(path string) (string, error) {
	if path != "" {
		return exec.LookPath(path)
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome-headless-shell",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", `C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", errors.New("neither Chromium nor Chrome is on PATH")
}

// Render runs the scripts of a page that has been fetched, without fetching it
// again, and returns the page that they leave. referrer may be empty.
func (b *Browser) Render(ctx context.Context, res *fetch.Response, referrer string) (*page.Page, *page.Browsed, error) {
	select {
	case b.slots <- struct{}{}:
		defer func() { <-b.slots }()
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case <-b.open.Done():
		return nil, nil, b.open.Err()
	}
	// chromedp makes and removes the profile. This folder takes whatever else the browser writes.
	home, err := os.MkdirTemp("", "sitelens")
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = os.RemoveAll(home) }()

	ctx, cancel := context.WithTimeout(ctx, b.cfg.Timeout)
	defer cancel()
	defer context.AfterFunc(b.open, cancel)()
	ctx, stop := chromedp.NewExecAllocator(ctx, b.options(home)...)
	defer stop() // kills the browser and waits for it
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	defer closeTab()

	traffic := newRelay(b.cfg.Client, res)
	if err := traffic.start(ctx); err != nil {
		return nil, nil, fmt.Errorf("starting %s: %w", b.cfg.Path, err)
	}
	if err := load(ctx, traffic, cdppage.NavigateParams{URL: res.URL.String(), Referrer: referrer}); err != nil {
		return nil, nil, err
	}
	return b.inspect(ctx, traffic)
}

// options leave the sandbox on; chromedp turns it off for root alone, whom Chromium otherwise refuses.
func (b *Browser) options(home string) []chromedp.ExecAllocatorOption {
	return append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(b.cfg.Path), chromedp.UserAgent(b.cfg.UserAgent), chromedp.WindowSize(windowWidth, windowHeight), chromedp.DisableGPU,
		chromedp.ProxyServer("http://nowhere.invalid:1"),
		chromedp.Flag("proxy-bypass-list", "<-loopback>"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		// WebRTC would send UDP past any proxy. Chrome and the headless shell spell the switch differently.
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("force-webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-features", "Translate,MediaRouter,WebRtcHideLocalIpsWithMdns"),
		chromedp.Flag("enable-features", false),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("disable-ipc-flooding-protection", false),
		chromedp.Flag("mute-audio", true),
		chromedp.Flag("js-flags", "--max-old-space-size=512"),
		// The environment holds keys and database passwords.
		chromedp.NoInheritEnv,
		chromedp.Env("PATH="+os.Getenv("PATH"), "HOME="+home, "TMPDIR="+home, "TEMP="+home, "LOCALAPPDATA="+home, "USERPROFILE="+home),
	)
}

// load opens the page, waits for it to go quiet, and scrolls through it so that lazy content loads.
func load(ctx context.Context, traffic *relay, to cdppage.NavigateParams) error {
	dialogs := chromedp.Events(ctx, cdppage.JavascriptDialogOpening)
	go func() {
		for range dialogs { // an open dialog stops the page's scripts
			if _, err := chromedp.Call(ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{}); ctx.Err() != nil && err != nil {
				return
			}
		}
	}()
	if _, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorDeny}); err != nil {
		return err
	}
	if _, err := chromedp.Call(ctx, cdppage.Navigate, to); err != nil {
		return err
	}
	deadline, _ := ctx.Deadline()
	loading, cancel := context.WithTimeout(ctx, time.Until(deadline)*2/3)
	defer cancel()
	traffic.awaitQuiet(loading)
	// A failure here means that the page moved on or ran out of time. What it shows by then is still read.
	_, _ = chromedp.Run(loading, chromedp.Evaluate[chromedp.Void](`(async () => {
		for (let screens = 1; screens <= 20 && screens * innerHeight < document.documentElement.scrollHeight; screens++) {
			scrollTo({top: screens * innerHeight, behavior: "instant"});
			await new Promise(done => setTimeout(done, 40));
		}
		scrollTo({top: 0, behavior: "instant"});
	})()`, chromedp.EvalAwaitPromise))
	traffic.awaitQuiet(loading)
	return nil
}

func (b *Browser) inspect(ctx context.Context, traffic *relay) (*page.Page, *page.Browsed, error) {
	settings := map[string]any{"slotWords": b.cfg.SlotWords, "maxLength": fetch.MaxBodyBytes}
	if b.cfg.Globals != nil {
		settings["globals"] = b.cfg.Globals(ctx)
	}
	argument, err := json.Marshal(settings)
	if err != nil {
		return nil, nil, err
	}
	type view struct {
		HTML    string
		Browsed page.Browsed
	}
	seen, err := chromedp.Run(ctx, chromedp.Evaluate[view]("("+inspectScript+")("+string(argument)+")"))
	if err != nil {
		return nil, nil, fmt.Errorf("reading the page: %w", err)
	}
	// The address comes from the browser, since a page's scripts could claim any.
	history, err := chromedp.Run(ctx, chromedp.NavigationEntries())
	if err != nil {
		return nil, nil, err
	}
	u, err := url.Parse(history.Entries[history.CurrentIndex].URL)
	if err != nil || seen.HTML == "" {
		return nil, nil, errors.New("the page's scripts led to an address that could not be loaded")
	}
	jar, err := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{})
	if err != nil {
		return nil, nil, err
	}
	browsed := seen.Browsed
	browsed.Requests, browsed.ScriptURLs = traffic.addresses()
	for _, c := range jar.Cookies {
		browsed.Cookies = append(browsed.Cookies, page.BrowserCookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Persistent: !c.Session})
	}
	return page.Parse(u, seen.HTML), &browsed, nil
}
