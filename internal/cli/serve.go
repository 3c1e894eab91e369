package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"sitelens/internal/apidoc"
	"sitelens/internal/formapi"
	"sitelens/internal/server"
	"sitelens/internal/v1api"
)

type serveSettings struct {
	listen        string
	metricsListen string
	maxRequests   int
	// publicURL has no final slash. It is "" unless the operator set it.
	publicURL string
}

// site is what a feature adds its paths to.
type site struct {
	server *server.Server
	form   *formapi.API
	v1     *v1api.API
	// url is where the operator can reach the server, for links printed at start.
	url string
}

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve both APIs and the dashboard",
		Long: `Serve both APIs and the dashboard.

The first start prints an API key, once, and a link that sets up the dashboard.
To use a fixed key with no limits instead, set SITELENS_API_KEY.`,
		Example: "  sitelens serve\n  sitelens serve --listen :8080 --database postgres://sitelens@db/sitelens",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context()) },
	}
	flagGroup(cmd.Flags(), "Server", func(f *pflag.FlagSet) {
		s := settings[serveSettings](a)
		f.StringVar(&s.listen, "listen", "127.0.0.1:8080", "`address` to listen on")
		f.StringVar(&s.publicURL, "public-url", "", "`URL` that callers reach this server at, for links in replies (default: the request's host)")
		f.IntVar(&s.maxRequests, "max-requests", server.DefaultMaxRequests, "most requests served at once; more get a 503")
	})
	a.backgroundFlags(cmd.Flags())
	return cmd
}

// backgroundFlags declares the flags of a process that runs jobs.
func (a *app) backgroundFlags(flags *pflag.FlagSet) {
	a.batchFlags(flags)
	a.feedFlags(flags)
	flagGroup(flags, "Server", func(f *pflag.FlagSet) {
		f.StringVar(&settings[serveSettings](a).metricsListen, "metrics-listen", "", "`address` for Prometheus metrics and Go profiles, which take no key (default: off)")
	})
}

func (s *serveSettings) check() error {
	s.publicURL = strings.TrimRight(s.publicURL, "/")
	if u, err := url.Parse(s.publicURL); s.publicURL != "" && (err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https")) {
		return usageError("--public-url must be a URL such as https://sitelens.example.com")
	}
	if s.maxRequests < 1 {
		return usageError("--max-requests must be above zero")
	}
	return nil
}

func (a *app) serve(ctx context.Context) error {
	a.serving = true
	cfg := settings[serveSettings](a)
	if err := cfg.check(); err != nil {
		return err
	}
	// Listening comes first, so that a busy port does not use up the first start's key.
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cfg.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	s, err := a.site(localURL(listener.Addr()))
	if err != nil {
		return err
	}
	if err := a.greet(ctx, s.url); err != nil {
		return err
	}
	if err := a.offerSetup(ctx, s.url); err != nil {
		return err
	}
	a.logger().Info("listening", "url", localURL(listener.Addr()), "version", programVersion())
	return runAll(ctx, append(a.jobs(), func(ctx context.Context) error { return s.server.Serve(ctx, listener) })...)
}

// runAll returns when every task has. The first error ends the others' context.
func runAll(ctx context.Context, tasks ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, task := range tasks {
		group.Go(func() error { return task(ctx) })
	}
	return group.Wait()
}

func (a *app) site(localURL string) (*site, error) {
	lookups, err := a.lookups()
	if err != nil {
		return nil, err
	}
	db, err := a.store()
	if err != nil {
		return nil, err
	}
	accounts, err := a.accounts()
	if err != nil {
		return nil, err
	}
	cfg := settings[serveSettings](a)
	srv := server.New(server.Config{Logger: a.logger(), MaxRequests: cfg.maxRequests, Ready: db.Ping, Observe: a.metrics().Request})
	s := &site{server: srv, form: formapi.New(srv, accounts, lookups), v1: v1api.New(srv, accounts, lookups), url: cfg.publicURL}
	apidoc.Add(srv)
	if s.url == "" {
		s.url = localURL
	}
	for _, add := range a.routes() {
		if err := add(s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// greet prints the first account's key, on the first start only.
func (a *app) greet(ctx context.Context, baseURL string) error {
	accounts, err := a.accounts()
	if err != nil {
		return err
	}
	key, err := accounts.Bootstrap(ctx)
	if err != nil || key == "" {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, `Your API key, which is shown only this once:

  %[1]s

Try it:

  curl %[2]s/api/iab/iab_content_filtering.php -d api_key=%[1]s -d data_type=text -d 'query=How to proof sourdough overnight'

`, key, baseURL)
	return err
}

func localURL(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d", tcp.Port)
	}
	return "http://" + addr.String()
}

// serveMetrics has a listener of its own, so that metrics are public only by choice.
func (a *app) serveMetrics(ctx context.Context) error {
	addr := settings[serveSettings](a).metricsListen
	if addr == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return fmt.Errorf("--metrics-listen: %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", a.metrics().Handler())
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	a.logger().Info("serving metrics", "url", localURL(listener.Addr())+"/metrics")
	return server.Run(ctx, listener, mux, a.logger())
}
