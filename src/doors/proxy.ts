import { UsageProblem } from "../engine/errors.ts";
import { type Environment, valueIn } from "./variables.ts";

/** Sends this thread's requests, and those of the git that it starts, through the proxy that `env` names. */
export async function useProxy(env: Environment): Promise<void> {
  const httpProxy = proxyIn(env, "http_proxy");
  const httpsProxy = proxyIn(env, "https_proxy") || httpProxy;
  if (!httpsProxy) return;
  const noProxy = valueIn(env, "no_proxy") ?? valueIn(env, "NO_PROXY") ?? "";
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  // Undici always leaves names to a SOCKS proxy, and does not know curl's word for that.
  const [http, https] = [httpProxy, httpsProxy].map((address) => address.replace(/^socks5h:/i, "socks5:"));
  // Proxies commonly allow a tunnel only to port 443, so plain HTTP is forwarded instead.
  setGlobalDispatcher(
    new EnvHttpProxyAgent({ httpProxy: http, httpsProxy: https, noProxy, proxyTunnel: false }),
  );
  // Git reads HTTP_PROXY only in lower case, and knows nothing of a .env file.
  Object.assign(process.env, { http_proxy: httpProxy, https_proxy: httpsProxy, no_proxy: noProxy });
}

/** As curl reads it: lower case wins, and the scheme may be left out. Empty if there is none. */
function proxyIn(env: Environment, lower: string): string {
  const name = valueIn(env, lower) ? lower : lower.toUpperCase();
  const value = valueIn(env, name);
  if (!value) return "";
  const address = value.includes("://") ? value : `http://${value}`;
  if (!/^(https?|socks5h?):$/.test(URL.parse(address)?.protocol ?? ""))
    throw new UsageProblem(`${name} is not an http, https or socks5 address. Correct it, or unset it.`);
  return address;
}
