package threat

import (
	"path"
	"slices"
	"strings"
)

// inPath looks for what a phishing kit leaves when it is unpacked on a broken-into site.
func (found *signs) inPath(s site, urlPath string) {
	segments := strings.FieldsFunc(strings.ToLower(urlPath), func(r rune) bool { return r == '/' })
	if len(segments) == 0 {
		return
	}
	extension := path.Ext(segments[len(segments)-1])
	if strings.HasSuffix(urlPath, "/") {
		extension = ""
	}
	if extension != "" && !slices.Contains([]string{".php", ".html", ".htm", ".shtml", ".asp", ".aspx", ".jsp"}, extension) && len(extension) <= 5 {
		return // a document or a picture
	}
	// The title of an article may be about anything, brands and passwords included.
	names := slices.DeleteFunc(slices.Clone(segments), isTitle)
	text := strings.Join(names, "/")
	article := len(names) < len(segments)
	words := vocabulary()

	if named, sure := borrowedBrand(s, text, splitWords(text)); named != nil && !article {
		weight := 2
		if sure {
			weight = 3
		}
		found.add(weight, true, named.names[0]+"'s name in its path")
	}
	// /account/login.php is how honest sites do it, so near the root these signs are one.
	signIn := countStems(text, words.signIn) > 0
	ordinary := article || (signIn && len(segments) <= 2)
	found.add(2, signIn, "sign-in words in its path")
	found.add(1, !ordinary && !signIn && countStems(text, words.bait) > 0, "account words in its path")
	found.add(4, isInsideSoftware(segments, extension), "a page among the site's program files")
	found.add(2, !ordinary && slices.ContainsFunc(segments[:len(segments)-1], func(f string) bool { return words.assetFolders[f] }), "a page in a folder for assets")
	found.add(3, slices.ContainsFunc(segments, isHash) && !article, "a folder named by a hash")
	found.add(2, repeats(segments) && !article, "a repeated folder")
	found.add(2, slices.ContainsFunc(segments, func(f string) bool { return f[0] == '.' && f != ".well-known" }), "a hidden folder")
	found.add(2, slices.ContainsFunc(segments, isDomainName) && extension != ".com", "another domain in its path")
	found.add(1, !ordinary && (extension == ".php" || strings.HasPrefix(segments[len(segments)-1], "index.")), "a bare script")
	found.add(1, !article && slices.ContainsFunc(names, func(f string) bool { return !isHash(f) && !strings.ContainsAny(f, "-_.") && isRandom(f) }), "a random-looking path")
}

// isTitle spots a segment made of several words, as in how-to-reset-a-password.
func isTitle(segment string) bool {
	words := 0
	for part := range strings.FieldsFuncSeq(segment, func(r rune) bool { return strings.ContainsRune("-_+ ", r) }) {
		if part[0] >= 'a' {
			words++
		}
	}
	return words >= 4
}

// isInsideSoftware spots a page where WordPress or Joomla keep only their code and media.
func isInsideSoftware(segments []string, extension string) bool {
	for i, segment := range segments {
		below := len(segments) - 1 - i
		switch segment {
		case "wp-includes", "wp-content", ".well-known":
			if below >= 2 || (below == 1 && extension != "") {
				return segment != ".well-known" || extension != ""
			}
		case "wp-admin":
			return below >= 2
		case "components", "modules":
			if below >= 2 && (strings.HasPrefix(segments[i+1], "com_") || strings.HasPrefix(segments[i+1], "mod_")) {
				return true
			}
		}
	}
	return false
}

// isHash spots an MD5 sum: kits copy themselves into a new such folder for each visitor.
func isHash(segment string) bool {
	return len(segment) == 32 && strings.Trim(segment, "0123456789abcdef") == ""
}

// repeats spots a/a, which an archive leaves when it is unpacked into a folder of its own name.
func repeats(segments []string) bool {
	for i := 1; i < len(segments); i++ {
		if segments[i] == segments[i-1] && segments[i][0] >= 'a' && len(segments[i]) > 2 {
			return true
		}
	}
	return false
}

func isDomainName(segment string) bool {
	return strings.HasPrefix(segment, "www.") || strings.HasSuffix(segment, ".com") || strings.Contains(segment, ".com.") || strings.Contains(segment, ".co.")
}
