package threat

import (
	"strings"
	"sync"
)

type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// wordLists are model-written.
type wordLists struct {
	// cheapSuffixes are free or nearly so, and lead the published tables of abuse.
	// mixedSuffixes are cheap too, but have many honest sites.
	cheapSuffixes, mixedSuffixes wordSet
	// dynamicDNS suffixes give out names for nothing, and honest ones seldom face the public.
	dynamicDNS wordSet
	// signIn and bait are stems that a lure puts in its address: to ask for an account, and to give a reason.
	signIn, bait []string
	// assetFolders hold a site's files, so a page in one was probably planted.
	assetFolders wordSet
	// formWords are what a sign-in page's title holds besides its owner's name.
	formWords wordSet
}

var vocabulary = sync.OnceValue(func() wordLists {
	return wordLists{
		cheapSuffixes: setOf(`tk ml ga cf gq top xyz icu cyou cfd sbs bond buzz click rest monster quest lol vip
			work win bid loan men stream download racing review date party trade gdn pw cc ws su cam beauty hair skin mom boats
			autos lat zip mov qpon xin`),
		mixedSuffixes: setOf(`shop live support help link site online website space fun store club life asia ink info biz cn`),
		dynamicDNS: setOf(`duckdns.org ddns.net hopto.org zapto.org sytes.net no-ip.org servehttp.com myftp.org dynv6.net
			freeddns.org ddnsfree.com dynu.net trycloudflare.com ngrok.io ngrok-free.app`),
		signIn: strings.Fields(`login logon signin signon log-in sign-in verif validat authent webscr myaccount passw confirm
			unlock suspend webmail connexion identifi acesso acceso anmeld recover`),
		bait: strings.Fields(`secur account update upgrade billing invoice wallet refund payment banking mailbox support
			service customer alert limited restore activat atualiz cadastr seguran client document`),
		assetFolders: setOf(`wp-includes wp-admin wp-content images image img css js fonts includes include inc components
			modules plugins libraries templates themes tmp cache logs administrator admin cgi-bin cgi system vendor uploads language`),
		formWords: setOf(`log in login logon on sign signin up or to your my the a of and for with account accounts id online
			banking bank secure security verify verification confirm update welcome page portal home access mail email webmail
			password continue identity billing payment wallet restore recovery document documents file files shared view
			customer center centre service services support web app required locked limited com official personal
			anmelden anmeldung einloggen konto bei ihrem sie sich connexion connectez vous votre compte à se connecter espace client
			iniciar inicia sesión en su tu cuenta acceso entrar acesse sua conta na accedi al tuo il вход войти в аккаунт
			ログイン サインイン 登录 登入 로그인`),
	}
})

// countStems counts the stems that text holds.
func countStems(text string, stems []string) (n int) {
	for _, stem := range stems {
		if strings.Contains(text, stem) {
			n++
		}
	}
	return n
}
