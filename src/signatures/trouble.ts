// Messages that prove nothing, in any language: two reports with one of these are alike without being one bug.

import { CAPS } from "../model/caps.ts";
import { anyOf } from "../text/patterns.ts";

export type Trouble = "machine" | "symptom";

export const TROUBLE_REASONS: Record<Trouble, string> = {
  machine: "the cause is likely to be the reporter's machine, network or set-up",
  symptom: "it only shows that something failed earlier",
};

/** The names that runtimes give such failures. */
const MACHINE_NAMES = anyOf([
  // Sample: connect ECONNREFUSED 127.0.0.1:80, or Error [ERR_MODULE_NOT_FOUND]
  /\bE(?:CONN[A-Z]+|ADDR[A-Z]+|(?:HOST|NET)[A-Z]+|AI_[A-Z]+|NO(?:ENT|SPC|MEM|BUFS|TFOUND|TDIR|TEMPTY|TSUP|SYS)|ACCES|PERM|PIPE|EXIST|BUSY|[MN]FILE|ISDIR|ROFS|XDEV|IO|AGAIN|PROTO|DQUOT|TXTBSY|NAMETOOLONG|SERVFAIL|(?:SOCKET)?TIMED?OUT)\b|MODULE_NOT_FOUND|\bERR_(?:REQUIRE_ESM|DLOPEN|OSSL|SSL|TLS|PACKAGE_|UNKNOWN_(?:FILE|BUILTIN)|UNSUPPORTED_|WORKER_OUT)|net::ERR|\bUNKNOWN: unknown error/,
  // Sample: [Errno 28], Os { code: 13, kind: PermissionDenied }, (os error 2), or the NotPresent of an unset variable
  /\[(?:Errno|WinError|Error) -?\d|\bOs \{ code: |\bOs\(\d|\(os error \d|(?:kind: |Kind\()(?:NotFound|PermissionDenied|Connection\w+|Addr\w+|BrokenPipe|StorageFull|AllocError)|TimedOut\b|InvalidCertificate|: (?:NotPresent|Elapsed\(\(\)\))$/,
  // Sample: java.net.ConnectException, ReadTimeoutError, javax.net.ssl.SSLHandshakeException
  /(?:Connect|Socket|Time[d]?[Oo]ut|Certificate|CertPath|\b(?:SSL|Network|Auth[eo]|Abort))\w{0,20}(?:Exception|Error)\b|\b(?:Bind|UnknownHost|NoRouteToHost|UnresolvedAddress|Gai|Errno|NoHttpResponse|Communications|PortUnreachable|DeadObject|DeadSystem\w{0,20})Exception\b/,
  // Sample: java.nio.file.AccessDeniedException, PermissionError, OutOfMemoryError
  /\b(?:FileNotFound|NoSuchFile|AccessDenied|Permission|FileSystem|File(?:Already)?Exists|[A-Za-z]{2,3}ADirectory|BrokenPipe|Security|AccessControl|Headless|SQLite(?:Full|DiskIO|CantOpenDatabase))(?:Exception|Error)\b|OutOfMemory|ArrayMemory/,
  // Sample: java.lang.NoClassDefFoundError, and the rest of what a wrong class path or a missing package gives
  /\b(?:NoClassDefFound|NoSuchMethod|NoSuchField|AbstractMethod|IllegalAccess|IncompatibleClassChange|UnsupportedClassVersion|UnsatisfiedLink|Linkage|PackageNotFound)Error\b|\b(?:ClassNotFound|InaccessibleObject)Exception\b/,
  // Sample: rpc error: code = Unavailable, or StatusRuntimeException: PERMISSION_DENIED, as gRPC has them
  /code = (?:Unavailable|DeadlineExceeded|Unauthenticated|PermissionDenied)|\b(?:UNAVAILABLE|DEADLINE_EXCEEDED|UNAUTHENTICATED|PERMISSION_DENIED):/,
  // Sample: requests.exceptions.HTTPError, socket.timeout or KeyboardInterrupt, as the type that starts a message
  /^(?:\w{1,80}\.){0,12}(?:(?:Import|ModuleNotFound|Memory|OS|IO|Environment|Windows|EOF|URL|HTTP\w{0,20}|Proxy|MaxRetry|Operational|QuotaExceeded)Error|IncompleteRead|\w{0,40}(?:Interrupt|Exit|(?:Time[d]?[Oo]ut|Connect)\w{0,40})|timeout|gaierror|DistributionNotFound|VersionConflict)(?::|$)/,
]);

const MACHINE_WORDS = anyOf(
  [
    // Sample: dial tcp 10.0.0.4:5432: connect: connection refused, or listen tcp :80: bind: address already in use
    /(?:connection|socket) (?:\w+ ){0,2}(?:refused|reset|closed|lost|terminated|aborted|failed)|(?:server|socket|peer) disconnected|closed network connection|socket hang up|broken pipe|(?:address|port \d+) (?:is )?(?:already )?in use|cannot assign requested address|\b(?:dial|listen|read|write) (?:tcp|udp|unix)|": (?:unexpected )?EOF$|no such host|server misbehaving|name resolution|lookup address|resolve host|no route to host|(?:network|host) is unreachable|network (?:error|request)|dns error|getaddrinfo|fetch failed|failed to fetch|(?:not|can't|unable to|failed to) (?:connect|reach)\b/,
    // Sample: x509: certificate signed by unknown authority, or context deadline exceeded
    /\b(?:x509|tls): |PKIX path|response to HTTPS client|(?:self.signed|issuer|expired|invalid|first) certificate|certificate (?:has expired|verif|is not (?:yet )?valid)|timed out|timeout (?:of|exceeded|\d)|(?:exceeded|i\/o|handshake) timeout|deadline exceeded/,
    // Sample: open /etc/app.yml: permission denied, or Request failed with status code 403
    /permission denied|access (?:is )?denied|operation not permitted|privilege is not held|(?:^|: |401\W{1,3})unauthori[sz]ed\b|\b403 forbidden|authentication fail|(?:invalid|bad|missing) (?:credentials|api key)|(?:status|status code|response code|http)\W{1,3}[45]\d\d\b|rate.limit(?:ed| exceeded| reached)|too many requests/,
    // Sample: write /tmp/a: no space left on device
    /no space left|not enough space|disk (?:is full|full|quota|i\/o)|read-?only (?:file system|database)|cannot access the file|: file exists|cross-device link|stale (?:NFS )?file handle|exec format error|no such file|cannot find the (?:file|path) specified|too many open files|input\/output error|(?:device or resource) busy|unable to open database|^failed printing to std/,
    // Sample: CUDA out of memory, or memory allocation of 1337241570 bytes failed
    /out ?of ?(?:shared )?memory|not (?:allocate|enough) memory|bad_alloc|paging file is too small|allocation failed|^memory allocation of|can't start new thread|resource temporarily unavailable/,
    // Sample: No CUDA GPUs are available, or CUDA driver version is insufficient
    /no such device|\bno (?:[\w-]+ ){0,2}(?:gpus?|driver)\b.{0,12}(?:available|found|detected)|found no \w+ driver|not compiled with|driver (?:version is insufficient|.{0,20}too old)/,
    // Sample: Cannot find module 'shop', or libssl.so.3: cannot open shared object file
    /(?:cannot|could not|can't|couldn't|unable to|failed to) (?:find|resolve|locate|load) (?:\w+ ){0,2}(?:module|package|binding|import)|module not found|no module named|NODE_MODULE_VERSION|did not self-register|GLIBC|shared (?:object|librar)|invalid ELF|not installed|(?:command|executable file) not found|cannot run program/,
  ],
  "i",
);

const SYMPTOM_NAMES = anyOf([
  // Sample: called `Result::unwrap()` on an `Err` value: PoisonError { .. }, or the Box<Any> of a panic that is passed on
  /PoisonError|\b[Pp]oisoned|JoinError::(?:Panic|Cancelled)|: Any(?: \{ \.\. \})?$|^(?:Box<(?:dyn )?Any>|~Any|killed)$|^panic in a (?:destructor|function that cannot)|^a scoped thread panicked/,
  // Sample: sending on a closed channel, RecvError, or BrokenProcessPool: whoever was at the other end has died
  /on (?:a )?closed (?:channel|pipe)|[Cc]hannel (?:is |was )?closed|\b(?:Try)?(?:Recv|Send)Error\b|value: "?(?:Disconnected|Cancell?ed|Closed)\b|(?:ClosedChannel|AsynchronousClose|BrokenBarrier)Exception|ERR_IPC_CHANNEL_CLOSED|ERR_STREAM_PREMATURE_CLOSE|Broken(?:Process|Thread)Pool|[Ee]vent loop is closed|\b\w{0,40}(?:Dead|Died)(?:Error|Exception)\b/,
  // Sample: java.lang.InterruptedException, context canceled, or CancelledError: somebody else stopped the work
  /\b(?:Interrupted(?:IO)?|ClosedByInterrupt|\w{0,40}Cancellation)Exception\b|\bCancelledError\b|context canceled|was (?:aborted|interrupted)|force closed|\bSIG(?:INT|TERM|KILL)\b/,
  // Sample: Command failed: git pull, or exit status 1: another program has said why
  /\bCommand failed|CalledProcessError|exit(?:ed with)? (?:status|code)(?:\W{1,3}\d|\W*$|: )/,
]);

const SYMPTOM_WORDS = anyOf(
  [
    // Sample: CUDA error: device-side assert triggered. A GPU reports a kernel's fault at some later call.
    /\b(?:CUDA|HIP|NCCL) (?:unknown |driver )?(?:error|failure)|error \[CUDA\]|\bcu(?:BLAS|DNN)_STATUS_(?:EXECUTION_FAILED|INTERNAL_ERROR|NOT_INITIALIZED|ALLOC_FAILED)|device-side assert|illegal memory access|unspecified launch failure/,
    // Sample: DataLoader worker (pid 12) exited unexpectedly, or cannot schedule new futures after shutdown
    /\b(?:worker|process|child|service)\b.{0,40}\b(?:died|exited|killed|crashed|no longer running)|child process exception|killed by signal|signal: (?:killed|terminated)|see (?:\w+ ){0,3}above|after (?:interpreter )?shutdown|shutdown in progress|rejected from .{0,120}\[(?:Terminated|Shutting)|Target closed/,
  ],
  "i",
);

const PATTERNS: Record<Trouble, RegExp[]> = {
  machine: [MACHINE_NAMES, MACHINE_WORDS],
  symptom: [SYMPTOM_NAMES, SYMPTOM_WORDS],
};

export function showsTrouble(message: string, kind: Trouble): boolean {
  const text = message.slice(0, CAPS.messageLength);
  return PATTERNS[kind].some((pattern) => pattern.test(text));
}
