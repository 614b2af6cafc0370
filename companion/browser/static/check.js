// Tells a browser that cannot run the page why not. This file is in old JavaScript, so that such a browser can read it.

(function () {
  function obstacle() {
    if (window.isSecureContext === false) return "This address is not secure, so I cannot run here; open it with https:// in front.";
    var modern = window.WebAssembly && window.DecompressionStream && window.HTMLDialogElement && navigator.locks && Promise.withResolvers
      && CSS.supports("selector(:has(a))") && CSS.supports("width", "1cqw");
    return modern ? "" : "This browser is too old for me; update it, or try another phone or tablet.";
  }

  window.gofishObstacle = obstacle();
  if (window.gofishObstacle) document.getElementById("subtitles").textContent = window.gofishObstacle;
}());
