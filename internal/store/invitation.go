package store

import (
	"context"
	"slices"
	"time"
)

// What an invitation is for.
const (
	// InviteSetup creates the first operator.
	InviteSetup = "setup"
	// InviteJoin adds a user to an account.
	InviteJoin = "join"
	// InviteReset gives a user a new password.
	InviteReset = "reset"
)

// Invitation describes a link that works once. The link's token is never stored.
type Invitation struct {
	ID      string
	Purpose string
	// AccountID is empty for InviteSetup, and UserID for all but InviteReset.
	AccountID, UserID string
	Operator          bool
	ExpiresAt         time.Time
}

const selectInvitations = `SELECT id, purpose, COALESCE(account_id, ''), COALESCE(user_id, ''), operator, expires_at
	FROM invitations WHERE expires_at > $1 `

func invitationFields(i *Invitation) []any {
	return []any{&i.ID, &i.Purpose, &i.AccountID, &i.UserID, &i.Operator, (*millis)(&i.ExpiresAt)}
}

// InvitationByHash finds an invitation that has not expired.
func (q Queries) InvitationByHash(ctx context.Context, hash []byte, now time.Time) (Invitation, error) {
	return queryOne(ctx, q, invitationFields, selectInvitations+`AND hash = $2`, millis(now), hash)
}

// Invitations lists the open invitations to join an account.
func (q Queries) Invitations(ctx context.Context, accountID string, now time.Time) ([]Invitation, error) {
	return queryAll(ctx, q, invitationFields, selectInvitations+`AND account_id = $2 AND purpose = $3 ORDER BY expires_at`,
		millis(now), accountID, InviteJoin)
}

// InsertInvitation adds an invitation.
func (q Queries) InsertInvitation(ctx context.Context, i Invitation, hash []byte) error {
	return q.exec(ctx, `INSERT INTO invitations (id, hash, purpose, account_id, user_id, operator, expires_at)
		VALUES ($1, $2, $3, NULLIF($4, ''), NULLIF($5, ''), $6, $7)`,
		i.ID, hash, i.Purpose, i.AccountID, i.UserID, i.Operator, millis(i.ExpiresAt))
}

// DeleteInvitation removes an invitation. Of several callers, all but one get ErrNotFound.
func (q Queries) DeleteInvitation(ctx context.Context, id string) error {
	return q.execOr(ctx, ErrNotFound, `DELETE FROM invitations WHERE id = $1`, id)
}

// DeleteSetups removes every setup invitation, since each start on each node
// prints one. It gives ErrNotFound unless id was among them.
func (tx *Tx) DeleteSetups(ctx context.Context, id string) error {
	ids, err := queryAll(ctx, tx.Queries, column[string], `DELETE FROM invitations WHERE purpose = $1 RETURNING id`, InviteSetup)
	if err == nil && !slices.Contains(ids, id) {
		return ErrNotFound
	}
	return err
}
