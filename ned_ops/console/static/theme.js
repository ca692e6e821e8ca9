// Follows Airflow's choice of light or dark. It runs before the page is drawn, so nothing flashes.
(() => {
  const airflow = window.parent === window ? null : window.parent.document.documentElement;
  const follow = () => {
    const chosen = airflow ? [...airflow.classList] : [localStorage.getItem("theme")];
    document.documentElement.style.colorScheme =
      chosen.find((name) => name === "light" || name === "dark") ?? "";
    document.dispatchEvent(new Event("restyled"));
  };
  follow();
  if (airflow) new MutationObserver(follow).observe(airflow, { attributeFilter: ["class"] });
  window.addEventListener("storage", follow);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", follow);
})();
