package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"sitelens/internal/user"
	"sitelens/internal/wire"
)

// access says who may open a page.
type access int

const (
	anyone access = iota
	members
	operators
)

// contentPolicy allows no inline script or style, so charts are SVG with attributes.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

var (
	errNoPage      = &wire.Problem{Status: http.StatusNotFound, Code: wire.NotFound, Message: "there is no such page in this account"}
	errNotOperator = &wire.Problem{Status: http.StatusForbidden, Code: wire.Forbidden, Message: "this page is for operators"}
	errForged      = &wire.Problem{Status: http.StatusForbidden, Code: wire.Forbidden, Message: "the form was out of date or came from another site, so nothing was changed; try again"}
)

// trustPublicURL accepts forms from the public address even if a proxy rewrites the Host header.
func (d *dashboard) trustPublicURL() error {
	u, err := url.Parse(d.PublicURL)
	if err != nil || u.Host == "" {
		return err
	}
	return d.origins.AddTrustedOrigin(u.Scheme + "://" + u.Host)
}

// guarded serves h to who, and shows its error as a page.
func (d *dashboard) guarded(who access, h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "same-origin") // an invitation's token is in its address
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		r := &request{raw: raw, w: w, ctx: raw.Context(), who: who, BaseURL: wire.BaseURL(raw, d.PublicURL), Version: d.Version}
		err := d.admit(r)
		if err == nil {
			err = h(r)
		}
		if errors.Is(err, user.ErrSignedOut) {
			err = r.redirect("sign-in" + returnQuery(raw))
		}
		if err != nil {
			r.showError(err)
		}
	})
}

func (d *dashboard) admit(r *request) (err error) {
	if token := r.cookie(sessionCookie); token != "" {
		r.Session, err = d.Users.Resume(r.ctx, token)
		wire.TraceOf(r.ctx).Account = r.Account.ID
	}
	switch {
	case err != nil && !errors.Is(err, user.ErrSignedOut):
		return err
	case d.origins.Check(r.raw) != nil:
		return errForged
	case r.who != anyone && !r.SignedIn():
		return user.ErrSignedOut
	case r.who == operators && !r.User.Operator:
		return errNotOperator
	}
	return nil
}

// returnQuery brings a person back to the page that they asked for, once they have signed in.
func returnQuery(raw *http.Request) string {
	page := strings.TrimPrefix(raw.URL.RequestURI(), Root)
	if raw.Method != http.MethodGet || page == "" {
		return ""
	}
	return "?next=" + url.QueryEscape(page)
}

// FormToken ties a form to its session. It is derived, so every node knows it.
func (r *request) FormToken() string {
	mac := hmac.New(sha256.New, []byte(r.Token))
	mac.Write([]byte("form"))
	return hex.EncodeToString(mac.Sum(nil))
}

func (r *request) checkFormToken() error {
	if r.who == anyone || hmac.Equal([]byte(r.raw.PostFormValue("csrf")), []byte(r.FormToken())) {
		return nil
	}
	r.raw.Form = nil // another site's values must not be offered for sending again
	return errForged
}
