// Runs in the loaded page, and returns its markup with the members of page.Browsed that only a script can see.
function inspect({ slotWords, globals, maxLength }) {
  if (!location.protocol.startsWith("http")) return { HTML: "" }; // the browser's own error page

  const adWords = new Set(slotWords ?? []);
  const wordsOf = (name) => name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z0-9]+/);
  const attempt = (read) => {
    try {
      return read();
    } catch {
      return undefined; // the page's own code threw
    }
  };

  // An ad is a visible box of at least half a small banner, with an ad's name and no text of its own.
  const defined = new Set(attempt(() => googletag.pubads().getSlots().map((slot) => slot.getSlotElementId())) ?? []);
  const boxes = [...document.querySelectorAll("div, ins, aside, section, iframe")].filter((e) => {
    const named = defined.has(e.id) || wordsOf(`${e.id} ${e.getAttribute("class")}`).some((word) => adWords.has(word));
    return named && e.offsetWidth >= 100 && e.offsetHeight >= 30 && e.checkVisibility({ visibilityProperty: true }) && e.innerText.length <= 60;
  }).slice(0, 1000);
  const slots = boxes.filter((box, i) => !box.contains(boxes[i + 1] ?? null));
  // A slot often spans its column while the ad in it does not, so it counts as the widest usual format at most.
  const adArea = slots.reduce((sum, e) => sum + Math.min(e.offsetWidth, 970) * e.offsetHeight, 0);
  const root = document.documentElement;

  const found = {};
  for (const path of globals ?? []) {
    const value = attempt(() => path.split(".").reduce((object, key) => object[key], window));
    // An element with an id is a property of window too.
    if (value !== undefined && value !== null && !(value instanceof Element)) {
      found[path] = ["string", "number"].includes(typeof value) ? String(value).slice(0, 200) : "";
    }
  }

  const bidders = (attempt(() => [...window._pbjsGlobals]) ?? ["pbjs"]).flatMap((name) => [
    ...(attempt(() => window[name].adUnits.flatMap((unit) => unit.bids ?? []).map((bid) => bid.bidder)) ?? []),
    ...(attempt(() => window[name].getEvents().map((event) => event.args?.bidderCode)) ?? []),
  ]);

  return {
    HTML: root.outerHTML.slice(0, maxLength).toWellFormed(),
    Browsed: {
      Globals: found,
      Bidders: [...new Set(bidders)].filter((code) => typeof code === "string").slice(0, 1000),
      AdSlots: slots.length,
      AdShare: Math.min(1, adArea / Math.max(1, root.clientWidth * root.scrollHeight)),
      Autoplay: [...document.querySelectorAll("video")].some((video) => video.autoplay || !video.paused),
    },
  };
}
