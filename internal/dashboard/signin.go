package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sitelens/internal/lookup"
	"sitelens/internal/store"
	"sitelens/internal/user"
	"sitelens/internal/wire"
)

// LinkURL is the address at which a setup, invitation or reset token is used.
func LinkURL(baseURL, token string) string { return baseURL + Root + "join/" + token }

func (d *dashboard) addSignIn() {
	d.page("sign-in", anyone, d.signInPage)
	d.form("sign-in", anyone, d.signIn, d.signInPage)
	d.form("sign-out", members, d.signOut, d.profilePage)
	d.page("join/{token}", anyone, d.joinPage)
	d.form("join/{token}", anyone, d.join, d.joinPage)
	d.page("profile", members, d.profilePage)
	d.form("profile", members, d.changePassword, d.profilePage)
}

// ShortestPassword is for the hint under a password field.
func (r *request) ShortestPassword() int { return user.ShortestPassword }

func (d *dashboard) signInPage(r *request) error {
	if r.SignedIn() && r.Problem == nil {
		return r.redirect(nextPage(r))
	}
	r.Session = user.Session{}
	setUp, err := d.Users.IsSetUp(r.ctx)
	if err != nil {
		return err
	}
	return r.show("sign-in", "Sign in", setUp)
}

// nextPage is where to go after signing in. It cannot lead out of Root.
func nextPage(r *request) string {
	u, err := url.Parse(Root + r.Field("next"))
	if err != nil || strings.ContainsAny(u.Path, `.\`) {
		return ""
	}
	return strings.TrimPrefix(u.RequestURI(), Root)
}

func (d *dashboard) signIn(r *request) error {
	token, err := d.Users.SignIn(r.ctx, r.Field("name"), r.raw.PostFormValue("password"), r.visitor())
	if err == nil {
		err = d.startSession(r, token)
	}
	if err != nil {
		return err
	}
	return r.redirect(nextPage(r))
}

func (d *dashboard) signOut(r *request) error {
	if err := d.Users.SignOut(r.ctx, r.Token); err != nil {
		return err
	}
	r.setCookie(sessionCookie, "", -time.Second)
	return r.redirect("sign-in")
}

func (d *dashboard) joinPage(r *request) error {
	r.Session = user.Session{} // the link may be for someone else than is signed in
	link, err := d.Users.Open(r.ctx, r.raw.PathValue("token"))
	if errors.Is(err, user.ErrBadLink) {
		r.Problem = &wire.Problem{Status: http.StatusNotFound, Message: err.Error()}
		return r.show("bad-link", "This link no longer works", nil)
	}
	if err != nil {
		return err
	}
	title := map[string]string{
		store.InviteSetup: "Create the operator", store.InviteJoin: "Join " + link.Account.Name, store.InviteReset: "Choose a new password",
	}[link.Purpose]
	return r.show("join", title, link)
}

func chosenPassword(r *request) (string, error) {
	password := r.raw.PostFormValue("password")
	if password != r.raw.PostFormValue("again") {
		return "", lookup.Invalid("the two passwords differ; type them again")
	}
	return password, nil
}

func (d *dashboard) join(r *request) error {
	password, err := chosenPassword(r)
	if err != nil {
		return err
	}
	token, err := d.Users.Accept(r.ctx, r.raw.PathValue("token"), r.Field("name"), password)
	if err == nil {
		err = d.startSession(r, token)
	}
	return r.finish(err, "explore", welcomed)
}

func (d *dashboard) profilePage(r *request) error { return r.show("profile", "Profile", nil) }

func (d *dashboard) changePassword(r *request) error {
	password, err := chosenPassword(r)
	if err != nil {
		return err
	}
	token, err := d.Users.ChangePassword(r.ctx, r.User.Name, r.raw.PostFormValue("current"), password, r.visitor())
	if err == nil {
		err = d.startSession(r, token)
	}
	return r.finish(err, "profile", passwordChanged)
}
