package user

import (
	"context"
	"errors"
	"time"

	"sitelens/internal/store"
)

// SessionLife is how long a sign-in lasts.
const SessionLife = 14 * 24 * time.Hour

// The refusals of a sign-in, besides Throttled.
const (
	ErrWrongPassword Mistake = "the user name or password is wrong"
	ErrDisabled      Mistake = "this account is disabled; ask the operator"
	ErrSignedOut     Mistake = "you are signed out"
)

// Session is a user who is signed in.
type Session struct {
	Token   string
	User    store.User
	Account store.Account
}

// SignIn checks a password, and returns the token of a new session.
func (s *Service) SignIn(ctx context.Context, name, password string, from Visitor) (token string, err error) {
	u, err := s.verify(ctx, name, password, from)
	if err != nil {
		return "", err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		token, err = s.start(ctx, tx, u)
		return err
	})
	return token, orMistake(err, ErrWrongPassword)
}

// Resume finds the session of a token, or gives ErrSignedOut.
func (s *Service) Resume(ctx context.Context, token string) (Session, error) {
	u, err := s.db.UserBySession(ctx, store.HashToken(token), s.now())
	if err != nil {
		return Session{}, orMistake(err, ErrSignedOut)
	}
	a, err := s.db.Account(ctx, u.AccountID)
	if a.Disabled {
		return Session{}, ErrSignedOut
	}
	return Session{Token: token, User: u, Account: a}, err
}

// SignOut ends a session.
func (s *Service) SignOut(ctx context.Context, token string) error {
	return s.db.DeleteSession(ctx, store.HashToken(token))
}

// ChangePassword ends all of the user's sessions, and returns the token of a new one.
func (s *Service) ChangePassword(ctx context.Context, name, current, chosen string, from Visitor) (token string, err error) {
	hash, err := s.newHash(ctx, chosen)
	if err != nil {
		return "", err
	}
	u, err := s.verify(ctx, name, current, from)
	if err == nil {
		err = s.db.Write(ctx, func(tx *store.Tx) error {
			token, err = s.restart(ctx, tx, u, hash)
			return err
		})
	}
	if errors.Is(orMistake(err, ErrWrongPassword), ErrWrongPassword) {
		return "", Mistake("the current password is wrong")
	}
	return token, err
}

func (s *Service) verify(ctx context.Context, name, password string, from Visitor) (store.User, error) {
	u, err := s.Find(ctx, name)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return u, err
	}
	if err := s.admit(ctx, from.counters(name, u)); err != nil {
		return u, err
	}
	right, err := s.matches(ctx, password, u.PasswordHash)
	if err != nil {
		return u, err
	}
	if !right {
		return u, ErrWrongPassword
	}
	return u, s.db.ForgetAttempts(ctx, nameHash(name))
}

func (s *Service) start(ctx context.Context, tx *store.Tx, u store.User) (string, error) {
	a, err := tx.Account(ctx, u.AccountID)
	if err != nil {
		return "", err
	}
	if a.Disabled {
		return "", ErrDisabled
	}
	token, hash := newToken()
	return token, tx.InsertSession(ctx, u, hash, s.now().Add(SessionLife))
}

// restart sets a new password and starts the only session that knows it.
func (s *Service) restart(ctx context.Context, tx *store.Tx, u store.User, hash string) (string, error) {
	if err := tx.ReplacePassword(ctx, u, hash); err != nil {
		return "", err
	}
	if err := tx.ForgetAttempts(ctx, nameHash(u.Name)); err != nil {
		return "", err
	}
	u.PasswordHash = hash
	return s.start(ctx, tx, u)
}

// orMistake says what a missing row means to the person.
func orMistake(err error, meaning Mistake) error {
	if errors.Is(err, store.ErrNotFound) {
		return meaning
	}
	return err
}
