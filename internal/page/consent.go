package page

import (
	"strings"

	"sitelens/internal/phrase"
)

const (
	maxNoticeLine   = 2500 // bytes; a longer paragraph is an essay
	maxNoticeBlocks = 12   // read from a box that claims to be a notice
)

// The stems of "cookie" that notices use, without the first letter, whose case varies.
const cookieWords = "ookie|OOKIE|куки|çerez|Çerez|eväste|iasteczk|クッキー|쿠키"

// noticeVoice is a site speaking of its own cookies, which an article about cookies does not do.
const noticeVoice = "we use|we and our|we also use|uses cookies|use of cookies|our partners|by clicking|by continuing|by using|accept all|" +
	"allow all|reject all|you consent|your consent|you agree|these cookies|this cookie is|this website uses|this site uses|" +
	"wir verwenden|wir nutzen|wir setzen|verwendet cookies|nutzt cookies|unsere partner|nous utilisons|utilise des cookies|nos partenaires|" +
	"utilizamos|usamos|utiliza cookies|usa cookies|utilizziamo|utilizza|wij gebruiken|we gebruiken|gebruik van cookies|używa|wykorzyst|korzysta|" +
	"vi använder|vi bruger|vi bruker|käytämme|používá|používame|folosim|folosește|мы используем|использует|використову|kullan|使用|사용"

// noticeTerms is the vocabulary of notices.
const noticeTerms = "consent|privacy|website|this site|our site|browser|browsing|your device|experience|advertis| ads|analy|personalis|personaliz|" +
	"preferences|settings|third part|third-part|partners|personal data|legitimate interest|tracking|traffic|policy|accept|withdraw|" +
	"similar technolog|strictly necessary|identifiers|vendors|purposes|manage|reject|measure|" +
	"datenschutz|einwillig|zustimm|webseite|einstellungen|akzeptier|werbung|confidentialité|consentement|publicit|navigation|expérience|" +
	"privacidad|aceptar|experiencia|sitio|navega|aceit|experiência|consenso|accett|esperienza|toestemming|voorkeuren|prywatno|zgod|stron|" +
	"samtyck|samtykke|webbplats|souhlas|сайт|соглас|конфиденциальн|gizlilik|同意|网站|サイト|동의"

// countPhrases counts how many of the "|"-separated phrases occur in text, up to limit.
func countPhrases(text, phrases string, limit int) (n int) {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			if n++; n == limit {
				break
			}
		}
	}
	return n
}

// findPhrase returns the first of the "|"-separated phrases that occurs in text, or "".
func findPhrase(text, phrases string) string {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}

func isNotice(text string) bool {
	if len(text) < shortLine/2 || len(text) > maxNoticeLine {
		return false
	}
	// The common case, no mention at all, is settled without lowering the text.
	if findPhrase(text, cookieWords) == "" && !strings.Contains(text, " and our ") {
		return false
	}
	text = strings.ToLower(text)
	need := 1
	if !strings.Contains(text, "cookie") && findPhrase(text, cookieWords) == "" {
		if !strings.Contains(text, "partners") {
			return false
		}
		need = 4
	}
	return findPhrase(text, noticeVoice) != "" && countPhrases(text, noticeTerms, need) == need
}

// continuesNotice reports whether a block next to a notice belongs to it.
func continuesNotice(text string) bool {
	if len(text) > maxNoticeLine {
		return false
	}
	text = strings.ToLower(text)
	need := min(1+len(text)/shortLine, 3)
	if strings.Contains(text, "cookie") {
		need--
	}
	return need == 0 || countPhrases(text, noticeTerms, need) == need
}

// readsAsConsent reports whether most of the opening text of a box is a notice.
func readsAsConsent(blocks []block) bool {
	notice, all := 0, 0
	for _, b := range blocks[:min(len(blocks), maxNoticeBlocks)] {
		text := strings.ToLower(phrase.Clip(b.text, maxLabel))
		all += len(text)
		if countPhrases(text, noticeTerms, 2) == 2 || isNotice(text) {
			notice += len(text)
		}
	}
	return notice*2 > all
}

// markUnlabelledConsent finds notices by their wording. A policy keeps its text: there it is the content.
func (l *layout) markUnlabelledConsent(title string) {
	if findPhrase(strings.ToLower(title), "policy|statement|privacy notice|terms|datenschutzerkl|richtlinie|politique|política|informativa") != "" {
		return
	}
	for i := 0; i < len(l.blocks); i++ {
		if b := &l.blocks[i]; b.region >= RegionAd || b.mostlyLinks() || !isNotice(b.text) {
			continue
		}
		l.blocks[i].region = RegionConsent
		for j := i - 1; j >= 0 && l.blocks[j].region != RegionConsent && continuesNotice(l.blocks[j].text); j-- {
			l.blocks[j].region = RegionConsent
		}
		for ; i+1 < len(l.blocks) && continuesNotice(l.blocks[i+1].text); i++ {
			l.blocks[i+1].region = RegionConsent
		}
	}
}
