/** Only the browser knows the address that it used, with any path that a proxy took off. */
export const SCRIPT = `
const base = location.origin + location.pathname.replace(/\\/docs$/, "");
for (const address of document.querySelectorAll(".base")) address.textContent = base;
for (const button of document.querySelectorAll("figure button")) {
  button.hidden = false;
  button.onclick = async () => {
    const commands = button.closest("figure").querySelector("pre");
    // The clipboard is open only to pages on HTTPS or localhost.
    const copied = await navigator.clipboard?.writeText(commands.textContent + "\\n").then(() => true, () => false);
    if (!copied) getSelection().selectAllChildren(commands);
    button.textContent = copied || document.execCommand("copy") ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
}
`;
