package dashboard

// notice names what a form has done. The name travels in the address and the
// words do not, so that no link can put a message of its own on a page.
type notice string

const (
	saved           notice = "saved"
	removed         notice = "removed"
	welcomed        notice = "welcome"
	passwordChanged notice = "password"
	keyRevoked      notice = "revoked"
	secretRotated   notice = "secret"
	deliveryQueued  notice = "queued"
	batchCancelled  notice = "cancelled"
	overrideSaved   notice = "override"
	refreshStarted  notice = "refresh"
)

// Notice returns the words for what was just done, or "".
func (r *request) Notice() string {
	return map[notice]string{
		saved:           "Saved.",
		removed:         "Removed.",
		welcomed:        "Welcome. You are signed in, and can look up your first site below.",
		passwordChanged: "Your password is changed, and your other sessions are signed out.",
		keyRevoked:      "The key is revoked.",
		secretRotated:   "The signing secret is replaced. Give the new one to your receiver.",
		deliveryQueued:  "The event was queued. Its attempts are listed below.",
		batchCancelled:  "The batch is stopped, and the credits of its unfinished rows are back.",
		overrideSaved:   "The override is saved, and applies from the next call.",
		refreshStarted:  "The download has started.",
	}[notice(r.raw.URL.Query().Get("done"))]
}
