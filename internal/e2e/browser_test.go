package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"sitelens/internal/testenv"
)

// tab is Chromium, used by keyboard alone, which can reach 127.0.0.1 and nothing else.
// Its test fails on a script error or a breach of the content security policy.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
}

func newTab(t *testing.T) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Chromium(t)), chromedp.WindowSize(1280, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	b := &tab{t: t, downloads: t.TempDir()}
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	b.ctx = ctx
	var watchers sync.WaitGroup
	t.Cleanup(func() { closeTab(); stop(); cancel(); watchers.Wait() })
	b.do(chromedp.Navigate("about:blank"))
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	testenv.Check(t, err)

	entries, exceptions := chromedp.Events(ctx, cdplog.EntryAdded), chromedp.Events(ctx, runtime.ExceptionThrown)
	watchers.Go(func() {
		for event, err := range entries {
			if err == nil && strings.Contains(event.Entry.Text, "Content Security Policy") {
				t.Errorf("the browser reports: %s", event.Entry.Text)
			}
		}
	})
	watchers.Go(func() {
		for event, err := range exceptions {
			if err == nil {
				t.Errorf("a script failed: %v", event.ExceptionDetails.Exception.Description)
			}
		}
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	testenv.Check(b.t, chromedp.Do(b.ctx, steps...))
}

// eval calls a JavaScript function, and returns its result as text. It is "" while a page is being left.
func (b *tab) eval(function string, args ...any) string {
	encoded, _ := json.Marshal(append([]any{}, args...))
	result, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf("String((%s)(...%s) ?? '')", function, encoded)))
	return result
}

func (b *tab) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
}

func (b *tab) location() string { return b.eval(`() => location.href`) }

// text is what a person can read in the first element that matches.
func (b *tab) text(selector string) string {
	return b.eval(`s => document.querySelector(s)?.innerText`, selector)
}

// sees waits until the first element that matches shows each of texts.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, want := range texts {
		for deadline := time.Now().Add(20 * time.Second); !strings.Contains(b.text(selector), want); time.Sleep(25 * time.Millisecond) {
			if time.Now().After(deadline) {
				b.t.Errorf("%s never showed %q at %s: %.600q", selector, want, b.location(), cmp.Or(b.text(selector), b.text("main")))
				return
			}
		}
	}
}

// tabTo presses Tab until the focus is on a control whose text or label starts with name.
func (b *tab) tabTo(name string) {
	b.t.Helper()
	const focused = `name => { const e = document.activeElement;
		return e !== document.body && (e.ariaLabel ?? e.labels?.[0]?.innerText ?? e.innerText).trim().startsWith(name) }`
	for range 150 {
		if b.eval(focused, name) == "true" {
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("Tab does not reach %q at %s: %.600q", name, b.location(), b.text("main"))
}

// fill types into fields: labels and values in turn.
func (b *tab) fill(pairs ...string) {
	b.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		b.tabTo(pairs[i])
		b.eval(`() => document.activeElement.select?.()`)
		b.do(chromedp.KeyEvent(pairs[i+1]))
	}
}

// press works a control that stays on the page.
func (b *tab) press(name string) {
	b.t.Helper()
	b.tabTo(name)
	b.do(chromedp.KeyEvent(kb.Enter))
}

// follow works a control that leads to a page, and waits for that.
func (b *tab) follow(name string) {
	b.t.Helper()
	b.eval(`() => { window.left = true }`)
	b.press(name)
	testenv.Eventually(b.t, name+" leads to a page", func() bool { return b.eval(`() => !window.left && document.readyState`) == "complete" })
}

// downloaded waits for the one file that was downloaded, and returns its contents.
func (b *tab) downloaded() string {
	b.t.Helper()
	var names []string
	testenv.Eventually(b.t, "a download ends", func() bool {
		names, _ = filepath.Glob(filepath.Join(b.downloads, "*.csv"))
		return len(names) == 1
	})
	data, err := os.ReadFile(names[0])
	testenv.Check(b.t, err)
	return string(data)
}

// inspect checks the page at desktop and phone width. If $SITELENS_TEST_SCREENSHOTS
// names a folder, it saves both there, light and dark.
func (b *tab) inspect(name string) {
	b.t.Helper()
	const faults = `() => [
		document.documentElement.scrollWidth > document.documentElement.clientWidth && "it scrolls sideways",
		document.querySelectorAll("h1").length !== 1 && "it needs one h1",
		document.querySelector("#injected") && "text was taken for markup",
		...[...document.querySelectorAll("input:not([type=hidden], [hidden]), select, textarea")]
			.filter(e => !e.labels.length && !e.ariaLabel).map(e => e.name + " has no label"),
	].filter(Boolean).join("; ") || "none"`
	for _, width := range []int64{375, 1280} {
		b.do(chromedp.EmulateViewport(width, 860))
		if found := b.eval(faults); found != "none" {
			b.t.Errorf("%s at %d px: %s", name, width, found)
		}
		for _, scheme := range []string{"dark", "light"} {
			b.screenshot(fmt.Sprintf("%s-%d-%s.png", name, width, scheme), scheme)
		}
	}
}

func (b *tab) screenshot(name, scheme string) {
	b.t.Helper()
	dir := os.Getenv("SITELENS_TEST_SCREENSHOTS")
	if dir == "" {
		return
	}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	testenv.Check(b.t, err)
	b.eval(`() => scrollTo(0, 0)`)
	image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	testenv.Check(b.t, err)
	testenv.Check(b.t, os.WriteFile(filepath.Join(dir, name), image, 0o600))
}
