package store

import (
	"context"
	"time"
)

// User is a person who signs in to the dashboard and acts for one account.
type User struct {
	ID           string
	AccountID    string
	Name         string
	PasswordHash string
	// Operator lets the user manage all accounts, plans and data sources.
	Operator  bool
	CreatedAt time.Time
}

const selectUsers = `SELECT id, account_id, name, password_hash, operator, created_at FROM users `

func userFields(u *User) []any {
	return []any{&u.ID, &u.AccountID, &u.Name, &u.PasswordHash, &u.Operator, (*millis)(&u.CreatedAt)}
}

// Users lists all users by name.
func (q Queries) Users(ctx context.Context) ([]User, error) {
	return queryAll(ctx, q, userFields, selectUsers+`ORDER BY name`)
}

// User finds a user by id.
func (q Queries) User(ctx context.Context, id string) (User, error) {
	return queryOne(ctx, q, userFields, selectUsers+`WHERE id = $1`, id)
}

// UserByName finds a user by name.
func (q Queries) UserByName(ctx context.Context, name string) (User, error) {
	return queryOne(ctx, q, userFields, selectUsers+`WHERE name = $1`, name)
}

// HasOperator reports whether any user is an operator.
func (q Queries) HasOperator(ctx context.Context) (bool, error) {
	n, err := queryOne(ctx, q, column[int], `SELECT COUNT(*) FROM users WHERE operator`)
	return n > 0, err
}

// InsertUser adds a user, or gives ErrExists if the name is taken.
func (q Queries) InsertUser(ctx context.Context, u User) error {
	return q.execOr(ctx, ErrExists, `INSERT INTO users (id, account_id, name, password_hash, operator, created_at)
		VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		u.ID, u.AccountID, u.Name, u.PasswordHash, u.Operator, millis(u.CreatedAt))
}

// ReplacePassword saves a new hash in place of the one in u, and ends the user's
// sessions and reset links. It gives ErrNotFound if the password has changed since u was read.
func (tx *Tx) ReplacePassword(ctx context.Context, u User, hash string) error {
	err := tx.execOr(ctx, ErrNotFound, `UPDATE users SET password_hash = $3 WHERE id = $1 AND password_hash = $2`, u.ID, u.PasswordHash, hash)
	if err != nil {
		return err
	}
	if err := tx.exec(ctx, `DELETE FROM sessions WHERE user_id = $1`, u.ID); err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM invitations WHERE user_id = $1`, u.ID)
}

// DeleteUser removes a user with their sessions.
func (q Queries) DeleteUser(ctx context.Context, id string) error {
	return q.execOr(ctx, ErrNotFound, `DELETE FROM users WHERE id = $1`, id)
}
