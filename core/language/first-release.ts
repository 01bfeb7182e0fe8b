// What version 0.1.0 defines. Never add to this file: scripts, databases and plug-ins may use any other name.

export const ALGEBRAS = `
StandardAlgebra FTextAlgebra DateTimeAlgebra StreamAlgebra FunctionAlgebra RelationAlgebra BTreeAlgebra HashAlgebra
UpdateRelationAlgebra ImExAlgebra SpatialAlgebra TemporalAlgebra RTreeAlgebra HadoopAlgebra SqlAlgebra SystemAlgebra`;

/** With constructors and type operators. */
export const TYPES = `
int real bool string text longint rational regex regex2 instant duration bloom tid point points line region rect
rect3 cellgrid2d cellgrid3d periods ipoint upoint mpoint ireal ureal mreal ibool ubool mbool iint uint mint rel trel
btree hash rtree rtree3 flist TUPLE TUPLE2 STREAMELEM STREAMELEM2 ANY ANY2 GROUP ARGEF1 ARGEF2 ARGEF3 ARGEF4 ARGEF5
ARGEF6 AGGRTYPE TPARA TPARA2`;

export const SYSTEM_TABLES =
  "SEC2SERVERS SEC2JOBS SEC2TASKS SEC2COMMANDS SEC2OPERATORINFO SEC2TYPEINFO SEC_DERIVED_OBJ";

/** A line for each name, with what its signatures take. */
export const OPERATORS = `
! ~ stream(T)
# ~ int x int ~ real x real ~ (int | real) x (int | real) ~ string x string ~ bool x bool ~ longint x longint ~ (int | real | longint) x (int | real | longint) ~ T x T ~ text x (string | text) ~ string x text ~ instant x instant ~ point x point ~ points x points ~ line x line ~ region x region ~ rect x rect ~ rect3 x rect3 ~ periods x periods ~ mreal x mreal ~ mreal x real ~ real x mreal ~ mint x mint ~ mint x int ~ int x mint ~ mbool x mbool ~ mbool x bool ~ bool x mbool ~ ureal x ureal ~ ureal x real ~ real x ureal ~ mpoint x mpoint ~ mpoint x point ~ point x mpoint
* ~ int x int ~ (int | real) x (int | real) ~ (int | longint) x (int | longint) ~ (int | longint | rational) x (int | longint | rational) ~ duration x (int | real) ~ (int | real) x duration ~ mint x int ~ int x mint ~ mint x real ~ real x mint ~ mreal x int ~ int x mreal ~ mreal x real ~ real x mreal
+ ~ int x int ~ (int | real) x (int | real) ~ (int | longint) x (int | longint) ~ (int | longint | rational) x (int | longint | rational) ~ string x string ~ (string | text) x (string | text) ~ instant x duration ~ duration x instant ~ duration x duration ~ point x point ~ mint x mint ~ mint x int ~ int x mint ~ mint x mreal ~ mint x real ~ real x mint ~ mreal x mint ~ mreal x int ~ int x mreal ~ mreal x mreal ~ mreal x real ~ real x mreal
++ ~ string
- ~ int x int ~ (int | real) x (int | real) ~ (int | longint) x (int | longint) ~ (int | longint | rational) x (int | longint | rational) ~ instant x duration ~ instant x instant ~ duration x duration ~ mint x mint ~ mint x int ~ int x mint ~ mint x mreal ~ mint x real ~ real x mint ~ mreal x mint ~ mreal x int ~ int x mreal ~ mreal x mreal ~ mreal x real ~ real x mreal
/ ~ (int | real) x (int | real) ~ (int | longint) x (int | longint) ~ (int | longint | rational) x (int | longint | rational) ~ duration x duration
< ~ int x int ~ real x real ~ (int | real) x (int | real) ~ string x string ~ bool x bool ~ longint x longint ~ (int | real | longint) x (int | real | longint) ~ T x T ~ text x (string | text) ~ string x text ~ instant x instant ~ mreal x mreal ~ mreal x real ~ real x mreal ~ mint x mint ~ mint x int ~ int x mint ~ mbool x mbool ~ mbool x bool ~ bool x mbool ~ ureal x ureal ~ ureal x real ~ real x ureal
<= ~ int x int ~ real x real ~ (int | real) x (int | real) ~ string x string ~ bool x bool ~ longint x longint ~ (int | real | longint) x (int | real | longint) ~ T x T ~ text x (string | text) ~ string x text ~ instant x instant ~ mreal x mreal ~ mreal x real ~ real x mreal ~ mint x mint ~ mint x int ~ int x mint ~ mbool x mbool ~ mbool x bool ~ bool x mbool ~ ureal x ureal ~ ureal x real ~ real x ureal
= ~ int x int ~ real x real ~ (int | real) x (int | real) ~ string x string ~ bool x bool ~ longint x longint ~ (int | real | longint) x (int | real | longint) ~ T x T ~ text x (string | text) ~ string x text ~ instant x instant ~ stream(T) x stream(T) ~ point x point ~ points x points ~ line x line ~ region x region ~ rect x rect ~ rect3 x rect3 ~ point x points ~ points x point ~ periods x periods ~ mreal x mreal ~ mreal x real ~ real x mreal ~ mint x mint ~ mint x int ~ int x mint ~ mbool x mbool ~ mbool x bool ~ bool x mbool ~ ureal x ureal ~ ureal x real ~ real x ureal ~ mpoint x mpoint ~ mpoint x point ~ point x mpoint
> ~ int x int ~ real x real ~ (int | real) x (int | real) ~ string x string ~ bool x bool ~ longint x longint ~ (int | real | longint) x (int | real | longint) ~ T x T ~ text x (string | text) ~ string x text ~ instant x instant ~ mreal x mreal ~ mreal x real ~ real x mreal ~ mint x mint ~ mint x int ~ int x mint ~ mbool x mbool ~ mbool x bool ~ bool x mbool ~ ureal x ureal ~ ureal x real ~ real x ureal
>= ~ int x int ~ real x real ~ (int | real) x (int | real) ~ string x string ~ bool x bool ~ longint x longint ~ (int | real | longint) x (int | real | longint) ~ T x T ~ text x (string | text) ~ string x text ~ instant x instant ~ mreal x mreal ~ mreal x real ~ real x mreal ~ mint x mint ~ mint x int ~ int x mint ~ mbool x mbool ~ mbool x bool ~ bool x mbool ~ ureal x ureal ~ ureal x real ~ real x ureal
abs ~ int ~ real ~ duration
addModCounter ~ stream(tuple) x name x int x (tuple x int -> bool) x (tuple x int -> int)
addcounter ~ stream(tuple) x name x (int | longint)
addid ~ stream(tuple)
addtupleid ~ stream(tuple)
adjacent ~ (points | line | region) x region ~ region x (points | line)
aggregate ~ stream(tuple) x attribute of type T x (T x T -> T) x T
aggregateB ~ stream(tuple) x attribute of type T x (T x T -> T) x T
aggregateC ~ stream(tuple) x (tuple x T -> T) x T
aggregateS ~ stream(T) x (T x T -> T) x T
always ~ (mbool | ubool | stream(ubool))
and ~ bool x bool ~ mbool x mbool ~ mbool x bool ~ bool x mbool
antijoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
applyToAll ~ stream(tuple) x (T -> U)
approximate ~ stream(tuple) x instant attribute x (point | real) attribute [x duration]
arccos ~ (int | real)
arcsin ~ (int | real)
arctan ~ (int | real)
arctan2 ~ real x real
area ~ region
as ~ stream(tuple) x (tuple -> U)
at ~ mpoint x point ~ upoint x point ~ mpoint x region ~ upoint x region ~ mreal x real ~ ureal x real ~ mbool x bool ~ ubool x bool ~ mint x int ~ uint x int
atinstant ~ (mpoint | upoint) x instant ~ (mreal | ureal) x instant ~ (mbool | ubool) x instant ~ (mint | uint) x instant
atmax ~ mreal ~ mint
atmin ~ mreal ~ mint
atperiods ~ mpoint x periods ~ upoint x periods ~ mreal x periods ~ ureal x periods ~ mbool x periods ~ ubool x periods ~ mint x periods ~ uint x periods
attr ~ tuple x attribute
avg ~ stream(tuple) x attribute of a number type T
avgattr ~ stream(int | real | longint)
bbox ~ SPATIAL2D ~ SPATIAL3D ~ mpoint
bbox2d ~ (upoint | mpoint)
before ~ periods x periods ~ periods x instant ~ instant x periods
between ~ int x int x int ~ (int | real) x (int | real) x (int | real) ~ string x string x string ~ bool x bool x bool
binand ~ int x int
binands ~ stream(int)
bool2int ~ bool
boundary ~ region ~ line
box2d ~ rect3
box3d ~ rect x instant ~ rect x periods
buffer ~ stream(T)
bulkloadrtree ~ rel(T) x Attribute ~ stream(T + tid) x Attribute
cancel ~ stream(tuple) x (tuple -> bool)
ceil ~ real
cellnumber ~ rect x cellgrid2d ~ rect x real x real x real x real x int ~ rect3 x cellgrid3d ~ rect3 x real x real x real x real x real x real x int x int
center ~ points
char ~ int
charCodes ~ (string | text) x string
charToText ~ int
chars ~ string
chartext ~ int
circle ~ point x real x int
clear ~ rel(T)
collect ~ flist(stream(tuple(A))) x [row, column]
collect_line ~ stream(point) x bool
collect_points ~ stream(point) x bool
commonborder ~ region x region
compare ~ T x T
components ~ points ~ line ~ region ~ periods
concat ~ stream(T) x stream(T)
concatS ~ stream(mX)
const_e ~
const_pi ~
consume ~ stream(T) ~ stream(tuple(T))
contains ~ (string | text) x (string | text) ~ stream(T) x T
convexhull ~ points
cos ~ (int | real)
count ~ stream(T) ~ rel
count2 ~ stream(T) ~ rel
countdefined ~ stream(tuple) x attribute of type T
createCellGrid2D ~ (int | real) x (int | real) x (int | real) x (int | real) x int ~ (int | real) x (int | real) x int
createCellGrid3D ~ (int | real) x (int | real) x (int | real) x (int | real) x (int | real) x (int | real) x int x int ~ (int | real) x (int | real) x (int | real) x int x int
createFList ~ T x string x rel(tuple([Row: int, Server: int, Column: int, Path: text])) x (DLO | DLF) x bool
createFlist ~ T x string x rel(tuple([Row: int, Server: int, Column: int, Path: text])) x (DLO | DLF) x bool
createRegEx ~ (string | text)
createRegEx2 ~ (string | text)
create_duration ~ real ~ int x int ~ (int | longint) x string
create_instant ~ real ~ int x int
createbloom ~ stream(Tuple) x A x int [x real] ~ stream(DATA) x int [x real]
createbtree ~ rel(T) x Attribute ~ stream(T + tid) x Attribute
createdeleterel ~ rel(T)
createhash ~ rel(T) x Attribute ~ stream(T + tid) x Attribute
createinsertrel ~ rel(T)
creatertree ~ rel(T) x Attribute ~ stream(T + tid) x Attribute
createupdaterel ~ rel(T)
crossings ~ line x line
csvexport ~ stream(T) x text x bool [x bool [x string [x bool]]] ~ stream(DATA) x text x bool
csvimport ~ rel(T) x text x int x string [x string [x bool [x bool]]]
dataServerCount ~
day_of ~ instant ~ duration
deftime ~ (mpoint | mreal | mbool | mint | upoint | ureal | ubool | uint)
deg2rad ~ (int | real)
deletebtree ~ stream(Changes) x btree x Attribute
deletebyid ~ rel(T) x tid
deletebyid2 ~ stream(S) x rel(T) x Attribute
deletebyid3 ~ stream(tid) x rel(T)
deletebyid4 ~ stream(S) x rel(T) x Attribute
deletedirect ~ stream(T) x rel(T)
deletedirectsave ~ stream(T) x rel(T) x rel(Log)
deletehash ~ stream(Changes) x hash x Attribute
deletertree ~ stream(Changes) x rtree x Attribute
deletesearch ~ stream(T) x rel(T)
deletesearchsave ~ stream(T) x rel(T) x rel(Log)
direction ~ point x point
distance ~ point x point ~ point x (points | line | region) ~ (points | line | region) x point ~ (points | line | region) x (points | line | region) ~ (point | points | line | region) x rect ~ rect x (point | points | line | region) ~ rect x rect ~ rect3 x rect3 ~ mpoint x mpoint ~ mpoint x point ~ point x mpoint ~ upoint x upoint ~ upoint x point ~ point x upoint
div ~ int x int ~ int x longint ~ longint x (int | longint) ~ duration x int
dms2deg ~ (int | real) x (int | real) ~ (int | real) x (int | real) x (int | real) ~ (int | real) x (int | real) x bool ~ (int | real) x (int | real) x (int | real) x bool
duration2real ~ duration
echo ~ stream(T) x bool x U ~ T x U
elements ~ points
endl ~
endsWith ~ (string | text) x (string | text)
enlargeRect ~ rect x real x real ~ rect3 x real x real x real
ensure ~ stream(T) x int
equal ~ mpoint x mpoint ~ mreal x mreal ~ mbool x mbool ~ mint x mint
everNearerThan ~ mpoint x mpoint x real ~ mpoint x point x real ~ point x mpoint x real
exactmatch ~ btree(T, Key) x rel(T) x Key ~ hash(T, Key) x rel(T) x Key
exactmatchS ~ btree(T, Key) x Key ~ hash(T, Key) x Key
exist ~ stream(T)
extend ~ stream(tuple) x (Name: tuple -> T, ...)
extendX ~ stream(tuple) x names x (tuple -> stream(T)) x T
extend_aggr ~ stream(tuple) x (attribute [, bool attribute]) x (Name: T x T -> T, ...)
extend_last ~ stream(tuple) x (Name: tuple x tuple -> T :: T, ...)
extend_next ~ stream(tuple) x (Name: tuple x tuple -> T :: T, ...)
extendstream ~ stream(tuple) x (Name: tuple -> stream(T))
extract ~ stream(tuple) x attribute of type T ~ stream(T)
extractDef ~ stream(tuple) x attribute of type T x T
false ~
fconsume ~ stream(tuple) x [name, path, i, j] x [typeServer1, typeServer2] x [target, copies]
fdistribute ~ stream(tuple) x [name, path, Key, i] x [n, keep] x [typeServer1, typeServer2] x [target, copies]
feed ~ T ~ tuple ~ stream(T) ~ rel(T) | trel(T)
feedNth ~ rel(T) x int x bool
feedS ~ stream(string | text) x rel(T)
feedblocks ~ rel(tuple) x (number attribute x least x most)+
feedproject ~ rel(tuple) x (Attribute, ...)
ffeed ~ string x [path, i, j] x [typeServer] x [producer, target, attempts]
fileExtension ~ string ~ text ~ string x bool ~ text x bool
filter ~ stream(T) x (T -> bool)
filterinsert ~ stream(T) x (T -> bool) x rel(T)
final ~ (mX | uX | stream(uX))
find ~ (string | text) x (string | text)
findFirst ~ (string | text) x (string | text) ~ (string | text) x (string | text) x int
findFirstNotOf ~ (string | text) x (string | text) ~ (string | text) x (string | text) x int
findFirstOf ~ (string | text) x (string | text) ~ (string | text) x (string | text) x int
findLast ~ (string | text) x (string | text) ~ (string | text) x (string | text) x int
findLastNotOf ~ (string | text) x (string | text) ~ (string | text) x (string | text) x int
findLastOf ~ (string | text) x (string | text) ~ (string | text) x (string | text) x int
findPattern ~ (string | text) x regex [x bool [x bool]]
floor ~ real
fromFields ~ stream(tuple([key, Field: string, Type: text, Value: text])) x rel
fullouterjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
funseq1 ~ A x function
funseq2 ~ A x function x function
funseq3 ~ A x function x function x function
funseq4 ~ A x function x function x function x function
funseq5 ~ A x function x function x function x function x function
funseq6 ~ A x function x function x function x function x function x function
get ~ points x int
getDatabaseName ~
getMaxVal ~ T x ... x T
getMinVal ~ T x ... x T
getTypeNL ~ T
getValueNL ~ T ~ stream(T)
get_duration ~ periods
gettuples ~ stream(tuple) x rel(tuple) ~ stream(tid) x rel(T)
gettuples2 ~ stream(tuple) x rel(tuple) x Attribute [x name]
getunit ~ mpoint x int ~ mreal x int ~ mbool x int ~ mint x int
getx ~ point
gety ~ point
gracehashjoin ~ stream(Tuple1) x stream(Tuple2) x A x B x int
gracehashjoinParam ~ stream(Tuple1) x stream(Tuple2) x A x B x int
gridintersects ~ cellgrid2d x rect x rect x int ~ real x real x real x real x int x rect x rect x int ~ cellgrid3d x rect3 x rect3 x int ~ real x real x real x real x real x real x int x int x rect3 x rect3 x int
groupby ~ stream(tuple) x attributes x (Name: rel -> T, ...)
groupby2 ~ stream(tuple) x attributes x (Name: tuple x T -> T :: T, ...) ~ stream(tuple) x attributes x (Name: T x T -> T :: tuple -> T, ...)
hadoopMap ~ flist(T) x [name, path, DLO | DLF, tasks, executed] x (T -> U)
hadoopMap2 ~ flist(T1) x flist(T2) x [name, path, DLO | DLF, executed] x (T1 x T2 -> U)
hadoopMapAll ~ D
hadoopReduce ~ flist(T) x [Key, name, path, DLO | DLF, tasks] x (T -> U)
hadoopReduce2 ~ flist(T1) x flist(T2) x [Key1, Key2, name, path, DLO | DLF, tasks] x (T1 x T2 -> U)
hashgroupby ~ stream(tuple) x attributes x (Name: rel -> T, ...)
hashjoin ~ stream(Tuple1) x stream(Tuple2) x A x B [x int]
hashvalue ~ T x int
head ~ stream(T) x int
hour_of ~ instant
hybridhashjoin ~ stream(Tuple1) x stream(Tuple2) x A x B x int
hybridhashjoinParam ~ stream(Tuple1) x stream(Tuple2) x A x B x int
hybridmergejoin ~ stream(S) x btree(T, Key) x rel(T) x Attribute
ifthenelse ~ bool x T x T
ifthenelse2 ~ bool x rel(T) x rel(T)
indexjoin ~ stream(S) x btree(T, Key) x rel(T) x (S -> Key) ~ stream(S) x hash(T, Key) x rel(T) x (S -> Key)
ininterior ~ point x region
initial ~ (mX | uX | stream(uX))
injoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool) x Name
innerjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
insert ~ stream(T) x rel(T)
insert2 ~ stream(T) x rel(T)
insert3 ~ stream(T) x rel(T)
insertbtree ~ stream(Changes) x btree x Attribute
inserthash ~ stream(Changes) x hash x Attribute
insertrtree ~ stream(Changes) x rtree x Attribute
insertsave ~ stream(T) x rel(T) x rel(Log)
inserttuple ~ rel(T) x (value, ...)
inserttuplesave ~ rel(T) x rel(Log) x (value, ...)
inside ~ point x (points | line | region) ~ points x (points | line | region) ~ line x (line | region) ~ region x region ~ rect x rect ~ rect3 x rect3 ~ instant x periods ~ periods x periods ~ mpoint x region
inst ~ (ipoint | ireal | ibool | iint)
instant2real ~ instant
int2bool ~ int
int2longint ~ int
int2real ~ int
int2tid ~ int
integrate ~ (mreal | ureal)
intersection ~ int x int ~ real x real ~ bool x bool ~ string x string ~ (point | points) x line ~ (point | points) x region ~ line x (point | points) ~ line x line ~ line x region ~ region x (point | points) ~ region x line ~ region x region ~ rect x rect ~ rect3 x rect3 ~ periods x periods
intersection1 ~ (point | points) x (point | points) ~ (point | points) x line ~ (point | points) x region ~ line x (point | points) ~ line x line ~ line x region ~ region x (point | points) ~ region x line ~ region x region
intersects ~ (points | line | region) x (line | region) ~ (line | region) x points ~ rect x rect ~ rect3 x rect3 ~ periods x periods
intersects1 ~ (point | points | line | region) x (point | points | line | region)
intstream ~ int x int
isDBObject ~ string
isOrdered ~ stream(T)
isOrderedBy ~ stream(Tuple) x (A [asc | desc], ...)
isdefined ~ T
isempty ~ (int | real | bool | string) ~ text ~ instant ~ (point | rect | rect3) ~ (points | line | region) ~ (periods | upoint | ureal | ubool | uint) ~ (ipoint | ireal | ibool | iint) ~ (mpoint | mreal | mbool | mint)
isnan ~ real
itHashJoin ~ stream(Tuple1) x stream(Tuple2) x A x B [x (int | bool)]
itSpatialJoin ~ stream(tuple) x stream(tuple) x attribute x attribute [x int] [x int] [x int]
jsonexport ~ stream(T) x text
kbiggest ~ stream(Tuple) x int x (A, ...)
keywords ~ string ~ text
kmergediff ~ stream(Tuple1) x stream(Tuple2)
krdup ~ stream(tuple) x attributes
krduph ~ stream(tuple) x attribute x ... [x int]
ksmallest ~ stream(Tuple) x int x (A, ...)
ldistance ~ string x string
leapyear ~ int
leftouterjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
leftrange ~ btree(T, Key) x rel(T) x Key
leftrangeS ~ btree(T, Key) x Key
length ~ (string | text) ~ (mpoint | upoint)
like2regex ~ (string | text) ~ (string | text) x (string | text)
log ~ int
logB ~ (int | real) x (int | real)
longint2int ~ longint
loopjoin ~ stream(Tuple1) x (Tuple1 -> stream(Tuple2))
loopsel ~ stream(Tuple1) x (Tuple1 -> stream(Tuple2))
makeline ~ point x point
makemvalue ~ stream(tuple) x uX attribute
makepoint ~ (int | real) x (int | real)
markjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool) x Name
maskBackslash ~ string ~ text
max ~ stream(tuple) x attribute of type T
maxD ~ (rect | rect3) x int
maxDuration ~
maxInstant ~
maxattr ~ stream(T)
maximum ~ periods ~ (mreal | ureal) ~ mint
maycontain ~ bloom x DATA
md5 ~ (string | text)
mergeattrstreams ~ stream(T) x stream(T)
mergediff ~ stream(T) x stream(T)
mergejoin ~ stream(Tuple1) x stream(Tuple2) x A x B
mergesec ~ stream(T) x stream(T)
mergeunion ~ stream(T) x stream(T)
millisecond_of ~ instant ~ duration
min ~ stream(tuple) x attribute of type T
minD ~ (rect | rect3) x int
minDuration ~
minInstant ~
minattr ~ stream(T)
minimum ~ periods ~ (mreal | ureal) ~ mint
minus ~ int x int ~ real x real ~ bool x bool ~ string x string ~ (point | points) x line ~ (point | points) x region ~ line x (point | points) ~ line x line ~ line x region ~ region x (point | points) ~ region x line ~ region x region ~ periods x periods
minus1 ~ (point | points) x (point | points) ~ (point | points) x line ~ (point | points) x region ~ line x (point | points) ~ line x line ~ line x region ~ region x (point | points) ~ region x line ~ region x region
minute_of ~ instant
mod ~ int x int
month_of ~ instant
namedtransformstream ~ stream(T) x Name
never ~ (mbool | ubool | stream(ubool))
no_components ~ points ~ line ~ region ~ (mpoint | mreal | mbool | mint | periods)
no_segments ~ (line | region)
nonequal ~ mpoint x mpoint ~ mreal x mreal ~ mbool x mbool ~ mint x mint
not ~ bool ~ mbool
now ~
nth ~ stream(T) x int x bool
num2string ~ (int | longint) ~ (int | longint) x int ~ real ~ real x int
obojoin ~ stream(Tuple1) x stream(Tuple2)
obojoinD ~ stream(T) x stream(U) x (Name, ...)
onborder ~ point x region
or ~ bool x bool ~ mbool x mbool ~ mbool x bool ~ bool x mbool
overlaps ~ region x region
pMerge ~ stream(Tuple1) x stream(Tuple2) x A x B
para ~ flist(T) ~ D
parajoin2 ~ stream(T1) x stream(T2) x attribute x attribute x (stream(T1) x stream(T2) -> stream(T))
parquetexport ~ stream(T) x text
passes ~ (mpoint | upoint) x point ~ (mpoint | upoint) x region ~ (mpoint | upoint) x rect ~ (mreal | ureal) x real ~ (mbool | ubool) x bool ~ (mint | uint) x int
pffeed ~ stream(tuple) x [Row, Column, Server, name, path, attempts] x [typeServer1, typeServer2]
pfilter ~ stream(tuple) x (tuple x tuple -> bool)
point2d ~ periods
pow ~ (int | real) x (int | real)
present ~ (mpoint | mreal | mbool | mint | upoint | ureal | ubool | uint) x instant ~ (mpoint | mreal | mbool | mint | upoint | ureal | ubool | uint) x periods
printstream ~ stream(T)
product ~ stream(Tuple1) x stream(Tuple2)
prog ~ stream(T) x (T -> U) x int
project ~ stream(tuple) x attributes
projectextend ~ stream(tuple) x attributes x (Name: tuple -> T, ...)
projectextendstream ~ stream(tuple) x attributes x (Name: tuple -> stream(T))
projecttransformstream ~ stream(tuple) x Attribute
queryrect2d ~ instant
rad2deg ~ (int | real)
randint ~ int
randmax ~
randseed ~ int
range ~ btree(T, Key) x rel(T) x Key x Key
rangeS ~ btree(T, Key) x Key x Key
rat ~ (int | longint) ~ (int | longint) x (int | longint) ~ string
rdup ~ stream(T)
rduph ~ stream(tuple) [x int]
readcsv ~ text [x text]
readgeojson ~ text
readjson ~ text
readparquet ~ text
readshapefile ~ text
real2int ~ real
realJoinMMRTreeVec ~ stream(tuple) x stream(tuple) x attribute x attribute [x int] [x int] [x int]
realstream ~ real x real x real
rect2region ~ rect
rectangle2 ~ real x real x real x real ~ int x int x int x int
rectangle3 ~ real x real x real x real x real x real ~ int x int x int x int x int x int
rectproject ~ (rect | rect3) x int x int
reduce ~ stream(tuple) x (tuple -> bool) x int
regexmatches ~ (string | text) x (regex | regex2)
relcount ~ string
relcount2 ~ string
remove ~ stream(tuple) x attributes
rename ~ stream(tuple) x name
renameAttr ~ stream(tuple) x (New: Old, ...)
replace ~ (string | text) x (string | text) x (string | text) ~ (string | text) x int x int x (string | text)
replaceAttr ~ stream(tuple) x (Attribute: tuple -> T, ...)
rightantijoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
rightouterjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
rightrange ~ btree(T, Key) x rel(T) x Key
rightrangeS ~ btree(T, Key) x Key
rightsemijoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
round ~ (int | real) x int
sample ~ rel(T) x int x real [x int]
sand ~ bool x bool
sbuffer ~ stream(T) x int
scale ~ point x real ~ points x real ~ line x real ~ region x real
scalerect ~ rect x real x real ~ rect3 x real x real x real
second_of ~ instant
segments ~ line
semijoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
sentences ~ text
seqinit ~ int
seqnext ~
sideEffect ~ stream(T) x (T x int -> U)
simplify ~ line x real
sin ~ (int | real)
size ~ line ~ region ~ (rect | rect3)
slidingwindow ~ stream(tuple) x int x int x (Name: rel -> T, ...)
smouterjoin ~ stream(Tuple1) x stream(Tuple2) x A x B
some ~ stream(T) x int
sometimes ~ (mbool | ubool | stream(ubool))
sor ~ bool x bool
sort ~ stream(Tuple)
sortParam ~ stream(Tuple) x int x ...
sort_old ~ stream(Tuple)
sortattr ~ stream(DATA) x bool
sortby ~ stream(Tuple) x (A [asc | desc], ...)
sortbyParam ~ stream(Tuple) x (A [asc | desc], ...) x int x ...
sortby_old ~ stream(Tuple) x (A [asc | desc], ...)
sortbyh ~ stream(Tuple) x (A [asc | desc], ...)
sorth ~ stream(Tuple)
sortmergejoin ~ stream(Tuple1) x stream(Tuple2) x A x B
sortmergejoinParam ~ stream(Tuple1) x stream(Tuple2) x A x B x int x ...
sortmergejoin_old ~ stream(Tuple1) x stream(Tuple2) x A x B
spatialjoin ~ stream(tuple) x stream(tuple) x attribute x attribute
speed ~ mpoint ~ upoint
spread ~ stream(tuple(A)) x [name, path, copies] x [Ai, rows, keep] x [Aj, columns, keep]
spreadFiles ~ string x text x int
sqladdmonths ~ instant x int
sqland ~ bool x bool
sqlassuming ~ stream(T) x (rel | flist) x string x string ~ stream(T) x rel x string x index
sqlbroadcastlimit ~ int
sqlcast ~ T x string
sqlcoalesce ~ T x ... x T
sqleq ~ T x T
sqlextract ~ instant x string
sqlge ~ T x T
sqlgt ~ T x T
sqlin ~ T x T x ... x T
sqlle ~ T x T
sqllike ~ (string | text) x (string | text) [x (string | text)]
sqllower ~ string ~ text
sqllt ~ T x T
sqlltrim ~ string x (string | text) ~ text x (string | text)
sqlne ~ T x T
sqlor ~ bool x bool
sqlremainder ~ (int | real) x (int | real)
sqlrtrim ~ string x (string | text) ~ text x (string | text)
sqlsingle ~ T x int
sqlsubstring ~ string x int ~ string x int x int ~ text x int ~ text x int x int
sqlsum ~ stream(tuple) x (int | real) attribute
sqltrim ~ string x (string | text) ~ text x (string | text)
sqltruncate ~ instant x string
sqlupper ~ string ~ text
sqrt ~ real
starts ~ (string | text) x (string | text)
startsWith ~ (string | text) x (string | text)
startsreg ~ (string | text) x (regex | regex2)
stats ~ stream(tuple) x number attribute x number attribute
str2instant ~ (string | text) ~ (string | text) x string
str2int ~ (string | text)
str2real ~ (string | text)
streamfun ~ stream(T) x (T -> U)
strequal ~ (string | text) x (string | text) x bool
substr ~ (string | text) x int x int
substrw ~ string x int x int ~ text x int x int
subtext ~ text x int x int
sum ~ stream(tuple) x attribute of a number type T
sumattr ~ stream(int | real | longint)
summarize ~ stream(tuple) x (Name: rel -> T, ...)
swap ~ stream(tuple) x attribute x attribute
switch ~ T x (T x U)+ x U
symmhashjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
symmhashouterjoin ~ stream(Tuple1) x stream(Tuple2) x (A, ...) x (B, ...) x (Tuple1 x Tuple2 -> bool)
symmjoin ~ stream(Tuple1) x stream(Tuple2) x (Tuple1 x Tuple2 -> bool)
symmouterjoin ~ stream(Tuple1) x stream(Tuple2) x (Tuple1 x Tuple2 -> bool)
symmproduct ~ stream(Tuple1) x stream(Tuple2)
symmproductextend ~ stream(Tuple1) x stream(Tuple2) x (Name: Tuple1 x Tuple2 -> DATA, ...)
tail ~ stream(T) x int [x bool]
tan ~ (int | real)
tconsume ~ stream(tuple(T))
theInstant ~ int x ... x int
theRange ~ instant x instant x bool x bool
the_ivalue ~ instant x point ~ instant x real ~ instant x bool ~ instant x int
the_mvalue ~ stream(uX)
the_unit ~ point x point x instant x instant x bool x bool
theday ~ int x int x int
thehour ~ int x int x int x int
theminute ~ int x int x int x int x int
themonth ~ int x int
theperiod ~ periods x periods
thesecond ~ int x int x int x int x int x int
theyear ~ int
tid2int ~ tid
tids ~ stream(tuple)
timeout ~ stream(T) x real
toFields ~ stream(tuple) x attribute
toObject ~ (string | text) x T [x bool]
today ~
tokenize ~ text x string
tolower ~ string ~ text
topk ~ stream(Tuple) x int x (A [asc | desc], ...)
tostring ~ text ~ instant ~ duration
totext ~ string
toupper ~ string ~ text
trajectory ~ (mpoint | upoint)
transformstream ~ stream(T) ~ stream(tuple([A: T]))
translate ~ (point | points | line | region | rect) x [real, real] ~ rect3 x [real, real, real] ~ mpoint x [duration, real, real]
trim ~ string ~ text
trimAll ~ stream(string | text) ~ stream(tuple)
trimAllUndef ~ stream(string | text) ~ stream(tuple)
true ~
ts ~ stream(T) x (Name: T -> U)+
tupleid ~ tuple
union ~ bloom x bloom ~ (point | points) x line ~ (point | points) x region ~ line x (point | points) ~ line x line ~ line x region ~ region x (point | points) ~ region x line ~ region x region ~ rect x rect ~ rect3 x rect3 ~ periods x periods
union1 ~ (point | points) x (point | points) ~ (point | points) x line ~ (point | points) x region ~ line x (point | points) ~ line x line ~ line x region ~ region x (point | points) ~ region x line ~ region x region
unitebloom ~ stream(Tuple) x A ~ stream(bloom)
units ~ mpoint ~ mreal ~ mbool ~ mint
updatebtree ~ stream(Changes) x btree x Attribute
updatebyid ~ rel(T) x tid x (Attribute: T -> value, ...)
updatebyid2 ~ stream(S) x rel(T) x Attribute x (Attribute: S x T -> value, ...)
updatedirect ~ stream(T) x rel(T) x (Attribute: T -> value, ...)
updatedirect2 ~ stream(S) x rel(T) x Attribute x (Attribute: S x T -> value, ...)
updatedirectsave ~ stream(T) x rel(T) x rel(Log) x (Attribute: T -> value, ...)
updatehash ~ stream(Changes) x hash x Attribute
updatertree ~ stream(Changes) x rtree x Attribute
updatesearch ~ stream(T) x rel(T) x (Attribute: T -> value, ...)
updatesearchsave ~ stream(T) x rel(T) x rel(Log) x (Attribute: T -> value, ...)
use ~ stream(T) x (T -> U) ~ stream(T) x (T -> stream(U))
use2 ~ (T | stream(T)) x (U | stream(U)) x (T x U -> V | stream(V))
val ~ ipoint ~ ireal ~ ibool ~ iint
var ~ stream(tuple) x attribute of a number type T
vertices ~ (line | region) ~ mpoint
weekday_of ~ instant
when ~ mpoint x mbool ~ mreal x mbool ~ mbool x mbool ~ mint x mbool
whiledo ~ T x (T -> bool) x (T -> T) x bool
windowintersects ~ (rtree | rtree3) x rel(T) x Window
windowintersectsS ~ (rtree | rtree3) x Window
within ~ A x (A -> B)
within2 ~ A x B x (A x B -> C)
xth ~ stream(T) x int
year_of ~ instant`;
