package cli

import (
	"context"

	"github.com/spf13/pflag"

	"sitelens/internal/adrisk"
	"sitelens/internal/fetch"
	"sitelens/internal/lookup"
	"sitelens/internal/render"
)

type renderSettings struct {
	mode string
	render.Config
}

func (a *app) renderFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "Browser", func(f *pflag.FlagSet) {
		s := settings[renderSettings](a)
		f.StringVar(&s.mode, "render", "off", "`which` pages Chromium loads: off, auto (those that are empty without scripts) or always")
		f.StringVar(&s.Path, "chromium", "", "the browser's `program` (default: found on PATH)")
		f.IntVar(&s.Pages, "render-pages", render.DefaultPages, "most pages open in a browser at once")
		f.DurationVar(&s.Timeout, "render-timeout", render.DefaultTimeout, "time limit for one page in the browser")
	})
}

func (a *app) rendering() (none lookup.Rendering, _ error) {
	s := settings[renderSettings](a)
	switch {
	case s.mode == "off":
		return none, nil
	case s.mode != "auto" && s.mode != "always":
		return none, usageError("--render must be off, auto or always")
	case s.Pages < 1 || s.Timeout <= 0:
		return none, usageError("--render-pages and --render-timeout must be above zero")
	}
	network, err := a.network()
	if err != nil {
		return none, err
	}
	cfg := s.Config
	cfg.Client, cfg.UserAgent = network.Guarded(), settings[fetch.Config](a).UserAgent
	cfg.SlotWords, cfg.Globals = adrisk.SlotWords(), a.technologyGlobals
	browser, err := render.New(cfg)
	if err != nil {
		return none, usageError("--render needs a browser: %w; install one or name it with --chromium", err)
	}
	// A page that is still open when the command ends would leave its profile behind.
	a.onClose(browser.Close)
	return lookup.Rendering{Browser: browser, All: s.mode == "always"}, nil
}

// technologyGlobals gives none if the fingerprints cannot be loaded, which detection itself then reports.
func (a *app) technologyGlobals(ctx context.Context) []string {
	stack, err := a.technologies()
	if err != nil {
		return nil
	}
	detector, err := stack.Detector(ctx)
	if err != nil {
		return nil
	}
	return detector.Globals()
}
