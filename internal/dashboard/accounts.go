package dashboard

import (
	"slices"

	"sitelens/internal/account"
	"sitelens/internal/lookup"
	"sitelens/internal/store"
)

func (d *dashboard) addAccounts() {
	d.page("operator/accounts", operators, d.accountsPage)
	d.form("operator/accounts", operators, d.createAccount, d.accountsPage)
	d.page("operator/accounts/{id}", operators, d.accountPage)
	d.form("operator/accounts/{id}", operators, d.updateAccount, d.accountPage)
	d.form("operator/accounts/{id}/delete", operators, d.deleteAccount, d.accountPage)
	d.form("operator/accounts/{id}/invite", operators, d.invite, d.accountPage)
	d.form("operator/accounts/{id}/withdraw", operators, d.withdrawInvitation, d.accountPage)
	d.form("operator/accounts/{id}/reset", operators, d.resetPassword, d.accountPage)
	d.form("operator/accounts/{id}/remove", operators, d.removeUser, d.accountPage)
}

type accountRow struct {
	store.Account
	Balance account.Balance
}

func (d *dashboard) accountsPage(r *request) error {
	accounts, err := d.Accounts.List(r.ctx)
	if err != nil {
		return err
	}
	words, matches := searchOf(r), newPaged[*accountRow](r)
	for _, a := range accounts {
		if words.finds(a.Name, a.Plan.Name) {
			matches.add(&accountRow{Account: a})
		}
	}
	for _, row := range matches.Rows {
		if row.Balance, err = d.Accounts.Balance(r.ctx, row.ID); err != nil {
			return err
		}
	}
	plans, err := d.Accounts.Plans(r.ctx)
	if err != nil {
		return err
	}
	return r.show("accounts", "Accounts", struct {
		Matches     *paged[*accountRow]
		Plans       []store.Plan
		DefaultPlan string
	}{matches, plans, account.DefaultPlan})
}

func (d *dashboard) createAccount(r *request) error {
	a, key, err := d.Accounts.Create(r.ctx, r.Field("name"), account.Settings{Plan: new(r.Field("plan"))})
	if err != nil {
		return err
	}
	r.revealKey("First key of "+a.Name, key)
	return d.showAccount(r, a.ID)
}

func (d *dashboard) accountPage(r *request) error { return d.showAccount(r, r.pathID()) }

func (d *dashboard) showAccount(r *request, id string) (err error) {
	var view struct {
		accountRow
		Deletable   bool
		Plans       []store.Plan
		Users       []store.User
		Invitations []store.Invitation
	}
	if view.Account, err = d.Accounts.Get(r.ctx, id); err != nil {
		return err
	}
	if view.Balance, err = d.Accounts.Balance(r.ctx, id); err != nil {
		return err
	}
	if view.Plans, err = d.Accounts.Plans(r.ctx); err != nil {
		return err
	}
	if view.Invitations, err = d.Users.Invitations(r.ctx, id); err != nil {
		return err
	}
	if view.Users, err = d.Users.List(r.ctx); err != nil {
		return err
	}
	view.Deletable = id != r.Account.ID && id != account.OperatorID
	view.Users = slices.DeleteFunc(view.Users, func(u store.User) bool { return u.AccountID != id })
	return r.show("account", view.Name, view)
}

func (d *dashboard) updateAccount(r *request) (err error) {
	set := account.Settings{
		Plan: new(r.Field("plan")), Credits: new(int64(account.PlanCredits)),
		Feed: new(r.Field("feed") != ""), Disabled: new(r.Field("disabled") != ""),
	}
	if *set.Disabled && r.pathID() == r.Account.ID {
		return lookup.Invalid("you cannot disable your own account, since that would sign you out")
	}
	if r.Field("credits") != "" {
		if *set.Credits, err = r.number("credits", "credits a month"); err != nil {
			return err
		}
	}
	_, err = d.Accounts.Update(r.ctx, r.pathID(), set)
	return r.finish(err, accountPath(r), saved)
}

func (d *dashboard) deleteAccount(r *request) error {
	if r.pathID() == r.Account.ID {
		return lookup.Invalid("you cannot delete your own account")
	}
	return r.finish(d.Accounts.Delete(r.ctx, r.pathID()), "operator/accounts", removed)
}

func accountPath(r *request) string { return "operator/accounts/" + r.pathID() }

func (d *dashboard) invite(r *request) error {
	a, err := d.Accounts.Get(r.ctx, r.pathID())
	if err != nil {
		return err
	}
	token, err := d.Users.Invite(r.ctx, a.ID, r.Field("role") == "operator")
	if err != nil {
		return err
	}
	r.Secret = &secret{Title: "Invitation link", Value: LinkURL(r.BaseURL, token), Advice: "Send it to the person yourself. It works once, for 7 days, and cannot be shown again."}
	return d.accountPage(r)
}

func (d *dashboard) withdrawInvitation(r *request) error {
	return r.finish(d.Users.Withdraw(r.ctx, r.Field("invitation")), accountPath(r), removed)
}

func (d *dashboard) resetPassword(r *request) error {
	token, err := d.Users.Reset(r.ctx, r.Field("user"))
	if err != nil {
		return err
	}
	r.Secret = &secret{Title: "Password reset link", Value: LinkURL(r.BaseURL, token), Advice: "Send it to the user yourself. It works once, for 24 hours, and cannot be shown again."}
	return d.accountPage(r)
}

func (d *dashboard) removeUser(r *request) error {
	if r.Field("user") == r.User.ID {
		return lookup.Invalid("you cannot remove yourself; another operator can")
	}
	return r.finish(d.Users.Remove(r.ctx, r.Field("user")), accountPath(r), removed)
}
