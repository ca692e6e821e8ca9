// The little that the server cannot do: send corrections, fill in what was pending, and keys.
(() => {
  const flash = document.getElementById("flash");
  flash.textContent = sessionStorage.getItem("ned-ops flash");
  flash.hidden = !flash.textContent;
  sessionStorage.removeItem("ned-ops flash");

  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type=checkbox]), select");
    if (event.key === "/" && !typing && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      document.querySelector("input[type=search]").select();
    }
  });

  const countPicks = () => {
    for (const button of document.querySelectorAll("[data-picks]")) {
      button.disabled = new Set(new FormData(button.form).getAll("pick")).size !== 2;
    }
  };
  document.addEventListener("change", countPicks);
  window.addEventListener("pageshow", countPicks);

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.dataset.post) return;
    event.preventDefault();
    const button = form.querySelector("button");
    button.disabled = true;
    try {
      const answer = await fetch(form.dataset.post, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ ...JSON.parse(form.dataset.body), reason: form.reason.value }),
      });
      const { detail } = await answer.json();
      if (!answer.ok) throw new Error(detail);
      sessionStorage.setItem("ned-ops flash", detail);
      history.scrollRestoration = "manual"; // the news is at the top
      location.reload();
    } catch (error) {
      form.querySelector(".error").textContent = error.message;
      button.disabled = false;
    }
  });

  // Each part marked as pending is replaced once the server has something else to put there.
  const fillIn = async () => {
    const waiting = [...document.querySelectorAll("[data-pending]")];
    if (!waiting.length) return;
    const slow = waiting.every((part) => part.dataset.pending === "slow");
    await new Promise((resume) => setTimeout(resume, slow ? 3000 : 500));
    const answer = document.hidden ? null : await fetch(location.href).catch(() => null);
    const page = answer && new DOMParser().parseFromString(await answer.text(), "text/html");
    for (const part of page ? waiting : []) {
      const fresh = page.getElementById(part.id);
      if (fresh?.hasAttribute("data-pending")) continue;
      const typed = [...document.querySelectorAll("[name=reason]")].some((input) => input.value);
      // A published correction changes the rest of the page too.
      if (!fresh || part.id === "content" || (slow && !typed)) return location.reload();
      part.replaceWith(fresh);
      document.dispatchEvent(new Event("restyled"));
    }
    fillIn();
  };
  fillIn();
})();
