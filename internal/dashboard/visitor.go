package dashboard

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"sitelens/internal/user"
)

const (
	sessionCookie = "sitelens"
	// passCookie outlives signing out. See [user.Session.BrowserPass].
	passCookie = "sitelens-browser"
	passLife   = 365 * 24 * time.Hour
)

// startSession hands the browser the token of a new session.
func (d *dashboard) startSession(r *request, token string) error {
	session, err := d.Users.Resume(r.ctx, token)
	if err == nil {
		r.setCookie(sessionCookie, token, user.SessionLife)
		r.setCookie(passCookie, session.BrowserPass(), passLife)
	}
	return err
}

func (r *request) visitor() user.Visitor {
	return user.Visitor{Address: clientAddress(r.raw), Pass: r.cookie(passCookie)}
}

// clientAddress believes X-Forwarded-For only as far as private addresses wrote it. A
// neighbour who is no proxy can thus choose an address, but not pass the limit on a name.
func clientAddress(raw *http.Request) netip.Addr {
	client := parseAddress(raw.RemoteAddr) // if unknown, all such peers count as one
	for _, hop := range slices.Backward(strings.Split(strings.Join(raw.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier := parseAddress(strings.TrimSpace(hop))
		if isProxy := client.IsPrivate() || client.IsLoopback(); !isProxy || !earlier.IsValid() {
			break
		}
		client = earlier
	}
	return client
}

// parseAddress takes an address with or without a port, and gives the zero one for all else.
func parseAddress(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr()
	}
	addr, _ := netip.ParseAddr(text)
	return addr
}

func (r *request) isHTTPS() bool { return strings.HasPrefix(r.BaseURL, "https:") }

// cookieName adds the prefix that keeps sibling hosts from setting the cookie, which browsers allow over HTTPS only.
func (r *request) cookieName(name string) string {
	if r.isHTTPS() {
		return "__Host-" + name
	}
	return name
}

func (r *request) cookie(name string) string {
	cookie, err := r.raw.Cookie(r.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes the cookie if life is negative.
func (r *request) setCookie(name, value string, life time.Duration) {
	http.SetCookie(r.w, &http.Cookie{
		Name: r.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: r.isHTTPS(), SameSite: http.SameSiteLaxMode,
	})
}
