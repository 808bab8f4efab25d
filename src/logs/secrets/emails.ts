import { allMatches, matchAt, type Range } from "./span.ts";

// Sample: the `@example.com` of jane@example.com   %40example.com
const AT_DOMAIN =
  /(?:@|%(?:25)?40|\\u0040|&#(?:64|x40);)(?<domain>(?:[\p{L}\d][\p{L}\d-]{0,62}\.){1,8}(?:\p{Ll}{2,24}|[A-Z]{2,12}|Com|Org|Net))(?![\p{L}\d_(]|\.\w|:\d+:\d)/gu;
// Sample: the `jane.doe+ci` before the sign, without the `n` of a `\n` or the `3D` of a `%3D` before that
const MAILBOX =
  /(?<=(?<mailbox>(?<!\\(?=[ntr]|u00)|\\u[\da-f]{0,3}|%(?=[2-7])|%[2-7]|\[[\d;]{0,12}(?=[\d;]{0,12}m))[\p{L}\d_](?:[\p{L}\d_.+-]|%2[Bb]|(?<=\p{L})'(?=\p{Lu})){0,63}))/uy;
// Sample: git@github.com   Kotlin's this@Outer.name
const NO_PERSON = /^(?:git|hg|this|super|return)$/;
// Sample: pkg@1.2.3-rc.one   Object@1b6d3586.run   x@self.weight   render@app.js   getty@tty1.service   aes256-gcm@openssh.com
const NO_MAIL_HOST =
  /^(?:v?\d+\.(?:\d|x\b)|(?=[a-f]*\d)[\da-f]{6,8}\.|(?:self|this|np|torch)\.|(?:openssh\.com|libssh\.org)$)|\.(?:[cm]?[jt]sx?|jsm|vue|html?|json|css|png|jpe?g|gif|svg|webp|go|rb|lua|java|cpp|dll|dylib|exe|jar|log|txt|ya?ml|tgz|gz|bundle|jsbundle|service|socket)$/;
// Sample: what is before the user in ssh://deploy@host, or before the password in postgres://app:password@host
const IN_URL = /(?<=:\/\/(?:[^\s/:@]{0,128}(?::|%40))?)/y;
// Sample: the `:` after the user in smtp://jane@example.com:…@mail.example.com
const BEFORE_ANOTHER_HOST = /(?::[^\s/@]{0,256})?@/y;

/** Finds e-mail addresses, and passes over the versions, frames and hosts that are written with the same sign. */
export function findEmailAddresses(text: string): Range[] {
  return allMatches(AT_DOMAIN, text).flatMap(({ 0: rest, index, groups }) => {
    const mailbox = matchAt(MAILBOX, text, index)?.groups?.mailbox;
    if (!mailbox || NO_PERSON.test(mailbox) || NO_MAIL_HOST.test(groups?.domain ?? "")) return [];
    const [start, end] = [index - mailbox.length, index + rest.length];
    const isHost = matchAt(IN_URL, text, start) && !matchAt(BEFORE_ANOTHER_HOST, text, end);
    return isHost ? [] : [{ start, end }];
  });
}
