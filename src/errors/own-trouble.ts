// Errors that equal text does not make the same bug. Every project's key refuses them.
import { anyOf } from "../text/patterns.ts";

const ANYWHERE = anyOf(
  [
    // Sample: AccessDenied: User is not authorized
    /access ?(?:is )?(?:denied|not ?configured)|un(?:authori[sz]ed|authenticated)|not (?:authori[sz]ed|permitted|logged in)|forbidden|permissions? ?denied|(?:insufficient|missing|have|lacks?|required) (?:\w+ ){0,2}(?:permission|privilege|scope)|auth(?:entication|orization)? ?(?:fail|required|error)|(?:to|not) authenticate|OptInRequired|SubscriptionNotRegistered|MissingSubscriptionRegistration|DisallowedByPolicy/,
    // Sample: no valid credential sources found
    /(?:invalid|bad|no|wrong|missing|expired|valid) ?(?:client ?)?(?:credential|token|password|api key)|credentials? (?:\w+ ){0,3}(?:invalid|expired|missing)|(?:has|is) expired|SignatureDoesNotMatch|not configured|variable (?:\S+ )?(?:is )?not set/,
    // Sample: LimitExceededException
    /quota ?(?:exceeded|limit|reached)|exceed\w* (?:\w+ ){0,4}quota|quota \S{1,100} exceeded|limit ?(?:exceeded|reached)|(?:has|have) been reached|throttl(?:ed|ing ?(?:exception|:))|rate ?(?:limit(?:ed| exceeded)|exceeded)|TooMany|too many (?:requests|open files)|Insufficient\w*Capacity|(?:insufficient|enough) (?:\w+ )?(?:capacity|resources)|SkuNotAvailable|AllocationFailed|resource_?(?:pool_)?exhausted|no space left|out of memory/,
    // Sample: timeout while waiting for state
    /timeout (?:while|waiting|exceeded|after|awaiting)|(?:i\/o|handshake|request|gateway|operation|connection) ?timeout|: timeout$|timed ?out|deadline ?exceeded|context cancel|no such host|dial (?:tcp|udp|unix)|connection (?:refused|reset|closed)|broken pipe|unreachable|x509: |handshake fail|giving up after|\bEOF\b|\bE(?:CONN[A-Z]+|PIPE|NOENT|ACCES|PERM|NOTFOUND)\b|Internal ?(?:Server ?)?(?:Error|Failure)|Service ?Unavailable|bad gateway|try again later/,
    // Sample: StatusCode: 403, or: googleapi: Error 503
    /(?:status(?: ?code)?|http(?: error)?|error|code|response)\W{1,3}(?:40[1-489]|429|5\d\d)\b|\b(?:40[1349]|429|50\d)(?:: | [A-Z{])/,
    // Sample: EntityAlreadyExists, or: open a.yml: no such file or directory
    /already ?(?:exist|taken|owned|in use|locked|running|attached|associated)|DependencyViolation|(?:Resource|Is)InUse|InUse(?:By|Exception)|\.(?:InUse|Duplicate)|(?:is|still) in use|\bConflictException|Concurrent(?:Modification|Update)|OperationInProgress|(?:Invalid|Incorrect)\w*State(?:Fault|Exception)?:|not ?empty:|not ?found|no ?such|(?:does not|doesn't) exist|(?:couldn't|could not|cannot) find|not a directory/,
    // Sample: unknown flag: --name
    /unknown (?:shorthand )?(?:flag|command|option|subcommand)|flag provided but|flag needs an|required flag|arg\(s\)|invalid argument ".{0,200}" for|must be run (?:from|in|as)|MalformedPolicy|syntax error/,
    // Sample: Invalid value for '-e': 'x' is not one of 'a', 'b', or: You must be logged in
    /invalid value (?:for )?['"]|no such (?:option|command)|missing (?:argument|option|command)|(?:unexpected|unrecognized|extra) (?:extra )?arguments?|is not one of |mutually exclusive|must be logged in|need to (?:upgrade|log ?in|specify|provide)|--help\b/,
    // Sample: MalformedXML, which has many causes
    /MalformedXML|Code=""|must specify (?:a|at least one) field|no (?:updates|modifications|changes) (?:are to be|were) |Root (?:resource|object) was present|exit(?:ed with)? (?:status|code) \d/,
  ],
  "i",
);

const CONFIGURATION = anyOf([
  // Sample: Reference to undeclared input variable
  /^(?:Cycle\b|Reference to |Error in function call|Attempt to |Self-referential|Conflicting configuration|Instance cannot be destroyed|Value for unconfigurable)/,
  // Sample: Unsupported argument, or: Invalid for_each argument
  /^(?:Invalid|Unsupported|Missing|Duplicate|Incorrect|Inconsistent|Insufficient|Too many|Not enough|Unclosed|Unterminated|Extraneous|Argument|Attribute redefined)(?: [\w"'-]{1,40}){0,5}$/,
  // Sample: Resource precondition failed, or: Error acquiring the state lock
  /condition failed$|^(?:Backend |Module |Saved plan|Operation failed|No (?:value for required|configuration files)|Provider configuration|Incompatible provider|Required plugins|Error (?:\w+ing) (?:the )?state)/,
  // Sample: Failed to query available provider packages
  /^(?:Failed to|Could not) (?:load|query|install|instantiate|download|get existing|save|persist) (?:\w+ )?(?:plugin|provider|module|state|workspaces|backend)/,
  // Sample: "ami": required field is not set
  /invalid or unknown key|required field is not set|": conflicts with |^expected \S+ to be /,
]);

/** Whether a summary is about the reporter's configuration or setup, and not about what a program did with it. */
export function isAboutConfiguration(summary: string): boolean {
  return CONFIGURATION.test(summary);
}

/** Whether a message comes from the reporter's access, quota, network, account, files or usage, or has many causes. */
export function isOwnTrouble(message: string): boolean {
  return ANYWHERE.test(message);
}
