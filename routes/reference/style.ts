export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --side: #f7f7f5; --line: #e4e4e0; --text: #1d2025; --soft: #5a616b; --link: #2456c4;
  --get: #16713f; --post: #2456c4; --put: #8a5700; --delete: #b4262d;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #14161a; --side: #1b1e23; --line: #2c3038; --text: #e6e8eb; --soft: #a0a7b2; --link: #8ab0ff;
    --get: #62cf92; --post: #8ab0ff; --put: #e5b35a; --delete: #f58b90;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.55 system-ui, sans-serif; }
a { color: var(--link); text-underline-offset: 2px; }
code, pre { font: 13px/1.55 var(--mono); }
p code, dd code { background: var(--side); border-radius: 4px; padding: 1px 4px; }
[id] { scroll-margin-top: 16px; }

nav { position: fixed; inset: 0 auto 0 0; width: 290px; overflow-y: auto; padding: 20px 14px 40px;
  background: var(--side); border-right: 1px solid var(--line); }
nav a { display: flex; align-items: baseline; padding: 4px 10px; border-radius: 6px; color: inherit;
  font-size: 13.5px; text-decoration: none; }
nav a:hover { background: var(--line); }
nav .brand { font-size: 17px; font-weight: 700; }
nav p, h4 { color: var(--soft); font-size: 11.5px; font-weight: 700; letter-spacing: 0.06em;
  text-transform: uppercase; }
nav p { margin: 20px 10px 4px; }
nav .method { flex: 0 0 50px; font-size: 10.5px; }

main { margin-left: 290px; max-width: 1300px; padding: 40px 48px 120px; }
main > p, header, .schema, main > dl { max-width: 780px; }
h1 { margin: 0; font-size: 34px; letter-spacing: -0.02em; }
h2 { margin: 56px 0 0; font-size: 25px; letter-spacing: -0.01em; }
h2 + p { margin: 4px 0 24px; color: var(--soft); }
h3 { margin: 0; font-size: 19px; }
h4 { margin: 24px 0 6px; }
h4 ~ p { margin: 4px 0; }
.links { display: flex; gap: 10px; }
.links a, .defects a { padding: 4px 12px; border: 1px solid var(--line); border-radius: 99px;
  text-decoration: none; }

.operation { display: grid; grid-template-columns: minmax(0, 6fr) minmax(0, 5fr); gap: 40px; padding: 32px 0;
  border-top: 1px solid var(--line); }
.route { display: flex; gap: 10px; align-items: baseline; margin: 6px 0 14px; overflow-wrap: anywhere; }
.route code { padding: 0; background: none; font-size: 14px; }
.method { font: 700 12.5px var(--mono); white-space: nowrap; }
.get { color: var(--get); } .post { color: var(--post); }
.put, .patch { color: var(--put); } .delete { color: var(--delete); }
.defects { display: flex; flex-wrap: wrap; gap: 6px; }
.defects a { padding: 1px 9px; color: var(--soft); font: 12px/1.7 var(--mono); }
.schema { padding-top: 32px; }

dl { margin: 0; }
dl > div { padding: 8px 0; border-top: 1px solid var(--line); }
dl > div:target { background: var(--side); outline: 8px solid var(--side); }
dt { display: flex; flex-wrap: wrap; gap: 0 10px; align-items: baseline; }
dt code { font-weight: 700; }
dt small { color: var(--soft); font-size: 13px; }
dt em { color: var(--put); font-size: 12px; font-style: normal; }
dd { margin: 0; color: var(--soft); font-size: 14px; }
dd dl { margin: 8px 0 0 20px; }

.samples { position: sticky; top: 16px; align-self: start; }
figure { margin: 0 0 14px; border-radius: 10px; overflow: hidden; background: #20242c; color: #dfe3ea; }
figcaption { display: flex; justify-content: space-between; align-items: center; padding: 8px 16px;
  background: #2a2f39; font-size: 12px; font-weight: 600; }
figure button { padding: 3px 12px; border: 1px solid #69717f; border-radius: 6px; background: none;
  color: inherit; font: inherit; cursor: pointer; }
.set-up { display: block; margin-bottom: 6px; overflow: hidden; color: #98a0ad; white-space: pre;
  text-overflow: ellipsis; }
pre { margin: 0; max-height: 44vh; overflow: auto; padding: 14px 16px; font-size: 12.5px;
  white-space: pre-wrap; overflow-wrap: anywhere; color-scheme: dark; }
pre i { color: #8fc1ff; font-style: normal; }

@media (max-width: 1150px) { .operation { grid-template-columns: minmax(0, 1fr); gap: 20px; } }
@media (max-width: 760px) {
  nav { position: static; width: auto; max-height: 40vh; border: 0; }
  main { margin: 0; padding: 24px 18px; }
}
`;
