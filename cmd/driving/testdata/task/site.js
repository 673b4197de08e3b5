// A small shop, whose form is React's.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const library = (name) => `<script>${readFileSync(new URL(`node_modules/${name}/umd/${name}.production.min.js`, import.meta.url))}</script>`;

const form = () => `<h1>Join the club</h1><div id=root></div>
<p><a href=/terms target=_blank>Terms</a> <button onclick="window.open('/signin', 'signin', 'width=400,height=400')">Sign in</button>
<button onclick="if (confirm('Delete your account?')) this.replaceWith('Deleted')">Delete account</button>
${library("react")}${library("react-dom")}<script>
const h = React.createElement;
function Form() {
  const [values, set] = React.useState({ name: "", email: "", plan: "Small", news: false });
  const [answer, setAnswer] = React.useState("");
  const bind = (name, key = "value") => ({ [key]: values[name], onChange: (e) => set({ ...values, [name]: e.target[key] }) });
  const send = async (e) => {
    e.preventDefault();
    setAnswer(await (await fetch("/join", { method: "POST", body: JSON.stringify(values) })).text());
  };
  return h("form", { onSubmit: send },
    h("p", null, h("label", null, "Name ", h("input", bind("name")))),
    h("p", null, h("label", null, "Email ", h("input", { type: "email", ...bind("email") }))),
    h("p", null, h("label", null, "Plan ", h("select", bind("plan"), h("option", null, "Small"), h("option", null, "Large")))),
    h("p", null, h("label", null, h("input", { type: "checkbox", ...bind("news", "checked") }), "News")),
    h("button", null, "Join"), h("p", { role: "status" }, answer));
}
ReactDOM.createRoot(root).render(h(Form));
</script>`;

const product = (name, price) => `<h1>${name}</h1><p>A desk of solid wood, made to order.<table><tr><th>Price<td>${price}<tr><th>Width<td>140 cm</table><button>Buy</button>`;

/** Starts the shop. Joined gets each form that is sent. */
export async function serve(joined) {
  const pages = {
    "/form": form(),
    "/terms": "<h1>Terms</h1><p>Cancel within 14 days.",
    "/signin": `<button onclick="opener.document.body.append('Signed in'); window.close()">Continue</button>`,
    "/oak": product("Oak desk", "$480"),
    "/pine": product("Pine desk", "$310"),
  };
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      joined.push(Buffer.concat(await request.toArray()).toString());
      return response.end("Welcome aboard");
    }
    response.setHeader("Content-Type", "text/html");
    response.end(`<!doctype html><title>${request.url.slice(1)}</title><link rel=icon href="data:,">${pages[request.url] ?? ""}`);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return `http://localhost:${server.address().port}`;
}
