package page

// A sign is evidence of one state. Its lists are "|"-separated, in lower case
// but for markup. Signs count only on pages with little text, so an article
// that quotes them stays content.
type sign struct {
	state State
	// titles must equal a whole part of the title or a leading line; they are
	// words that real pages also use in passing.
	titles string
	// phrases count anywhere on a tiny page, and in the title or a leading line of a short one.
	phrases string
	// markup is a vendor's code, which counts on a tiny page.
	markup string
}

// signs lists the signs in order of precedence.
func signs() []sign {
	return []sign{
		{
			state:   Parked,
			titles:  "domain for sale|domain name for sale|parked domain|domain parked|domain parking|buy this domain",
			phrases: saleNotices,
			markup: "data-adblockkey|/adsense/domains/caf.js|parking-lander|window.park =|sedoparking.com|parkingcrew.net|parklogic.com|" +
				"bodis.com|parking.bodiscdn|domainnamesales.com|window.location.href=\"/lander\"|window.LANDER_SYSTEM",
		},
		{
			state: GeoBlock,
			phrases: "not available in your country|not available in your region|n't available in your country|n't available in your region|" +
				"not available in this country|n't available in this country|unavailable in your country|unavailable in your region|unavailable in your location|" +
				"not available in your location|blocked country|country is blocked|blocked in your country|access from your country|" +
				"banned the country|unavailable in most european countries|unavailable for legal reasons|in ihrem land nicht verfügbar|" +
				"pas disponible dans votre pays|no está disponible en tu país|недоступен в вашем регионе|недоступен в вашей стране",
		},
		{
			state: BotWall,
			titles: "just a moment|one moment|one moment, please|one more step|attention required|access denied|security check|" +
				"security checkpoint|robot check|captcha|bot verification|human verification|verification required|client challenge|" +
				"ddos-guard|blocked|too many requests|un instant|un momento|einen moment|один момент|安全验证|访问验证|人机验证",
			phrases: "checking your browser|verifying your browser|checking if the site connection is secure|checking the site connection|" +
				"you are human|you are a human|you're human|you're a human|are you a robot|are you a human|are you human|not a robot|not a bot|" +
				"robot or human|enable javascript and cookies to continue|you have been blocked|access to this page has been denied|" +
				"you do not have access to|access to this site has been limited|pardon our interruption|unusual traffic|automated request|" +
				"automated queries|automated access|automation tools|request unsuccessful|requested url was rejected|request was blocked|" +
				"request has been blocked|request is being verified|while we verify|while we check your|security verification|" +
				"complete the security check|complete the captcha|solve the captcha|press & hold|enable js and disable|" +
				"before you are allowed to see|ddos protection by|website firewall|you are being rate limited|vercel security checkpoint|" +
				"kein roboter|dass sie ein mensch|pas un robot|vous êtes humain|no eres un robot|eres humano|não é um robô|non sei un robot|" +
				"вы не робот|проверка браузера|请完成安全验证|请完成验证|访问过于频繁|滑动验证|ロボットではありません|로봇이 아닙니다",
			markup: "_cf_chl_opt|cf-browser-verification|/orchestrate/chl_|/orchestrate/managed|/orchestrate/jsch|captcha-delivery.com|px-captcha|sucuri_cloudproxy_js|" +
				"AwsWafIntegration|gokuProps|/.well-known/sgcaptcha|/.well-known/ddos-guard|anubis_challenge|bm-verify|sec-if-cpt|" +
				"window[\"bobcmn\"]|slowAES.decrypt|acw_sc__v2|__jsl_clearance|/js/visitor/mini",
		},
		{
			state: Placeholder,
			titles: "coming soon|coming soon page|launching soon|opening soon|under construction|maintenance|maintenance mode|site maintenance|" +
				"website maintenance|it works|test page|default page|iis7|iis8|iis windows|em breve|próximamente|en construcción|" +
				"en construction|in costruzione|im aufbau|wartungsarbeiten|wartungsmodus|em manutenção|en mantenimiento|準備中|敬请期待",
			phrases: "welcome to nginx|welcome to openresty|apache2 ubuntu default|apache2 debian default|http server test page|test page for the|" +
				"iis windows server|successfully installed tomcat|caddy works|default web site page|default website page|default web page|" +
				"server's default page|domain default page|site is under construction|page is under construction|currently under construction|" +
				"site under construction|site is coming soon|site coming soon|are coming soon!|something new is coming|future home of something|" +
				"under maintenance|undergoing maintenance|down for maintenance|unavailable for scheduled maintenance|down for scheduled maintenance|maintenance mode is on|" +
				"we'll be back soon|we'll be right back|site will be available soon|account has been suspended|account suspended|" +
				"site has been suspended|site is suspended|website expired|site has expired|store is currently unavailable|" +
				"shop is currently unavailable|site currently unavailable|site is currently unavailable|site is temporarily unavailable|" +
				"site is no longer available|connectyourdomain|isn't connected to a website|domain is not configured|domain is not connected|" +
				"no website configured|site is not published|upload your website|hier entsteht|seite befindet sich im aufbau|" +
				"site en construction|site en maintenance|sitio en construcción|site em construção|sito in costruzione|strona w budowie|" +
				"сайт в разработке|сайт находится в разработке|технические работы|网站建设中|网站正在建设|网站维护中|站点创建成功|メンテナンス中",
		},
		{
			state: ErrorPage,
			titles: "error|error page|server error|runtime error|database error|application error|not found|forbidden|unauthorized|bad request|" +
				"oops|nothing found|400|401|403|404|410|500|502|503|504|fehler|erreur|errore|erro|ошибка|错误|エラー",
			phrases: "page not found|file not found|site not found|404 not found|404 error|error 404|http error|http status 4|http status 5|" +
				"403 forbidden|403 error|error 403|401 unauthorized|400 bad request|internal server error|bad gateway|service unavailable|" +
				"service temporarily unavailable|gateway timeout|gateway time-out|connection timed out|web server is down|origin is unreachable|" +
				"ssl handshake failed|origin dns error|request could not be satisfied|was not found on this server|page could not be found|" +
				"page cannot be found|page can't be found|page does not exist|page doesn't exist|page you are looking for|page you're looking for|" +
				"page you were looking for|page you requested|couldn't find that page|can't find that page|something went wrong|" +
				"an error occurred|an error has occurred|error establishing a database connection|critical error on this website|" +
				"server error in '|fatal error: |don't have permission to access|seite nicht gefunden|seite wurde nicht gefunden|" +
				"page introuvable|page non trouvée|página no encontrada|página não encontrada|pagina non trovata|pagina niet gevonden|" +
				"nie znaleziono strony|strona nie została znaleziona|stránka nenalezena|sayfa bulunamadı|halaman tidak ditemukan|" +
				"страница не найдена|сторінку не знайдено|页面不存在|页面未找到|找不到页面|ページが見つかりません|페이지를 찾을 수 없|الصفحة غير موجودة",
		},
	}
}

// forSale follows a domain's name on the page that sells it.
const forSale = " is for sale| may be for sale| might be for sale| domain name is for sale| domain is for sale| for sale!| is available for| is parked|" +
	" steht zum verkauf| est à vendre| está en venta| está à venda| is te koop| продается| продаётся"

// scriptNotices are what a shell shows until its scripts run.
const scriptNotices = "javascript|loading|please wait|your browser|redirect|page has moved|document has moved|click here"

// blankTitles are the titles and descriptions that project templates ship with.
const blankTitles = "react app|vite app|vite + react|vite + react + ts|vite + vue|vite + vue + ts|vue app|create next app|nuxt app|svelte app|" +
	"my app|web app|untitled document|untitled page|home page|please wait|web site created using create-react-app|" +
	"generated by create next app|a new flutter project"

// saleNotices are the words of a domain that is for sale, expired or merely registered.
const saleNotices = "this domain is for sale|this domain name is for sale|this domain may be for sale|domain is available for purchase|" +
	"this domain is available for sale|domain name is available for|this website is for sale|buy this domain|purchase this domain|" +
	"get this domain|inquire about this domain|offer on this domain|interested in this domain|domain is parked|page is parked|" +
	"parked free|parked domain name|domain has expired|domain name has expired|domain is expired|domain registration has expired|" +
	"domain has been registered|domain was recently registered|domain has just been registered|domain is registered at|" +
	"domain steht zum verkauf|domain kaufen|domain erwerben|domain ist geparkt|domain wurde registriert|domaine est à vendre|" +
	"domaine est en vente|dominio está en venta|dominio está a la venta|comprar este dominio|domínio está à venda|" +
	"dominio è in vendita|domein is te koop|domeinnaam is te koop|domeinnaam is gereserveerd|domena jest na sprzedaż|" +
	"doména je na prodej|домен продается|домен продаётся|купить этот домен|домен припаркован|срок регистрации домена истек|" +
	"alan adı satılıktır|域名出售|域名正在出售|域名转让|域名可以转让|このドメインを購入|ドメインは販売"
