package user

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/store"
)

// How long a link works.
const (
	InvitationLife = 7 * 24 * time.Hour
	// ResetLife is also that of a setup link, which may sit in a log.
	ResetLife = 24 * time.Hour
)

// ErrBadLink refuses a token that is not, or is no longer, an invitation.
const ErrBadLink Mistake = "this link has been used, has expired or was cut short"

// Setup returns a token that creates the first operator, or "" if there is one.
func (s *Service) Setup(ctx context.Context) (token string, err error) {
	if done, err := s.IsSetUp(ctx); done || err != nil {
		return "", err
	}
	return s.issue(ctx, store.Invitation{Purpose: store.InviteSetup, Operator: true}, ResetLife)
}

// IsSetUp reports whether there is an operator.
func (s *Service) IsSetUp(ctx context.Context) (bool, error) { return s.db.HasOperator(ctx) }

// Invite returns a token that adds one user to an account.
func (s *Service) Invite(ctx context.Context, accountID string, operator bool) (token string, err error) {
	return s.issue(ctx, store.Invitation{Purpose: store.InviteJoin, AccountID: accountID, Operator: operator}, InvitationLife)
}

// Reset returns a token that sets a user's password. The old one works until then.
func (s *Service) Reset(ctx context.Context, userID string) (token string, err error) {
	u, err := s.db.User(ctx, userID)
	if err != nil {
		return "", err
	}
	return s.issue(ctx, store.Invitation{Purpose: store.InviteReset, AccountID: u.AccountID, UserID: u.ID}, ResetLife)
}

func (s *Service) issue(ctx context.Context, i store.Invitation, life time.Duration) (string, error) {
	token, hash := newToken()
	i.ID, i.ExpiresAt = store.NewID("inv"), s.now().Add(life)
	return token, s.db.InsertInvitation(ctx, i, hash)
}

// Invitations lists the open invitations to an account.
func (s *Service) Invitations(ctx context.Context, accountID string) ([]store.Invitation, error) {
	return s.db.Invitations(ctx, accountID, s.now())
}

// Withdraw makes an invitation's link stop working.
func (s *Service) Withdraw(ctx context.Context, id string) error {
	return s.db.DeleteInvitation(ctx, id)
}

// Link is an invitation with what it refers to. Either may be zero, as its Purpose says.
type Link struct {
	store.Invitation
	Account store.Account
	User    store.User
}

// Open reads a token without using it up, since chat programs fetch the links that they show.
func (s *Service) Open(ctx context.Context, token string) (l Link, err error) {
	if l.Invitation, err = s.db.InvitationByHash(ctx, store.HashToken(token), s.now()); err != nil {
		return l, orMistake(err, ErrBadLink)
	}
	if l.Purpose == store.InviteSetup {
		done, err := s.IsSetUp(ctx)
		if done {
			err = ErrBadLink
		}
		return l, err
	}
	if l.Account, err = s.db.Account(ctx, l.AccountID); err == nil && l.Purpose == store.InviteReset {
		l.User, err = s.db.User(ctx, l.UserID)
	}
	return l, orMistake(err, ErrBadLink)
}

// Accept uses up a token and returns that of a new session. A reset ignores name.
// After a Mistake in the name or password the link still works.
func (s *Service) Accept(ctx context.Context, token, name, password string) (session string, err error) {
	l, err := s.Open(ctx, token)
	if err != nil {
		return "", err
	}
	name, ok := cleanName(name)
	if !ok && l.Purpose != store.InviteReset {
		return "", Mistake(fmt.Sprintf("the user name needs 1 to %d characters on one line", longestName))
	}
	hash, err := s.newHash(ctx, password)
	if err == nil && l.Purpose == store.InviteSetup {
		l.Account, err = s.operatorsAccount(ctx)
	}
	if err != nil {
		return "", err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if l.Purpose == store.InviteReset {
			session, err = s.restart(ctx, tx, l.User, hash)
		} else {
			session, err = s.join(ctx, tx, l, name, hash)
		}
		return err
	})
	return session, orMistake(err, ErrBadLink)
}

func (s *Service) join(ctx context.Context, tx *store.Tx, l Link, name, hash string) (string, error) {
	useUp := tx.DeleteInvitation
	if l.Purpose == store.InviteSetup {
		useUp = tx.DeleteSetups
	}
	if err := useUp(ctx, l.ID); err != nil {
		return "", err
	}
	u := store.User{ID: store.NewID("user"), AccountID: l.Account.ID, Name: name, PasswordHash: hash, Operator: l.Operator, CreatedAt: s.now()}
	if err := tx.InsertUser(ctx, u); errors.Is(err, store.ErrExists) {
		return "", Mistake("that user name is taken; choose another")
	} else if err != nil {
		return "", err
	}
	return s.start(ctx, tx, u)
}

// operatorsAccount is the account whose key the operator holds, and never a customer's.
func (s *Service) operatorsAccount(ctx context.Context) (store.Account, error) {
	for _, name := range []string{account.FirstName, account.OperatorID} {
		if a, err := s.accounts.Find(ctx, name); !errors.Is(err, store.ErrNotFound) {
			return a, err
		}
	}
	a, _, err := s.accounts.Create(ctx, account.FirstName, account.Settings{})
	if errors.Is(err, store.ErrExists) {
		return s.accounts.Find(ctx, account.FirstName)
	}
	return a, err
}
