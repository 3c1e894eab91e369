package user

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The length of a password, in characters.
const (
	ShortestPassword = 12
	LongestPassword  = 256
)

// OWASP's Argon2id cost. Each hash names its own, so a later release can raise it.
const (
	hashKiB, hashPasses = 19 << 10, 2
	hashBytes           = 32
	hashFormat          = "$argon2id$v=19$m=%d,t=%d,p=1$%s"
	// hashesAtOnce keeps a flood of sign-ins from taking the memory and cores of the APIs.
	hashesAtOnce = 2
)

// newHash checks a password that someone has chosen, and returns what to store for it.
func (s *Service) newHash(ctx context.Context, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < ShortestPassword || n > LongestPassword {
		return "", Mistake(fmt.Sprintf("the password needs %d to %d characters", ShortestPassword, LongestPassword))
	}
	return s.hash(ctx, password, []byte(rand.Text()), hashKiB, hashPasses)
}

// matches takes as long for an empty stored hash, that of an unknown user, as for a real one.
func (s *Service) matches(ctx context.Context, password, stored string) (bool, error) {
	kib, passes, rest := uint32(hashKiB), uint32(hashPasses), ""
	if _, err := fmt.Sscanf(stored, hashFormat, &kib, &passes, &rest); err != nil && stored != "" {
		return false, fmt.Errorf("read a password hash: %w", err)
	}
	encoded, _, _ := strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil || len(password) > LongestPassword*utf8.UTFMax {
		return false, err
	}
	hash, err := s.hash(ctx, password, salt, kib, passes)
	return err == nil && subtle.ConstantTimeCompare([]byte(hash), []byte(stored)) == 1, err
}

func (s *Service) hash(ctx context.Context, password string, salt []byte, kib, passes uint32) (string, error) {
	select {
	case s.hashing <- struct{}{}:
		defer func() { <-s.hashing }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	// Keyboards differ in how they compose accents.
	key := argon2.IDKey([]byte(norm.NFKC.String(password)), salt, passes, kib, 1, hashBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, kib, passes, encode(salt)+"$"+encode(key)), nil
}
