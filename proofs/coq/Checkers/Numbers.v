(** * Exact arithmetic with square roots

    A number is an integer, or a + b * root k.  A tower says what each root is the square root of.  Nothing assumes
    that the roots are irrational or independent, or that a number is in any normal form: those only make it fast. *)

From Coq Require Import FMapPositive.
From Bignums Require Export BigZ.
From Certify Require Export Vectors.

(** A check that succeeds gives each of its parts. *)
Lemma and3 a b c : a && b && c = true -> a = true /\ b = true /\ c = true.
Proof. rewrite !andb_true_iff. tauto. Qed.
Lemma and4 a b c d : a && b && c && d = true -> a = true /\ b = true /\ c = true /\ d = true.
Proof. rewrite !andb_true_iff. tauto. Qed.
Lemma and6 a b c d e f :
  a && b && c && d && e && f = true -> a = true /\ b = true /\ c = true /\ d = true /\ e = true /\ f = true.
Proof. rewrite !andb_true_iff. tauto. Qed.

Inductive number := Int (z : bigZ) | Root (k : positive) (a b : number).

Definition real (z : bigZ) := IZR (BigZ.to_Z z).

Fixpoint value_at (root : positive -> R) (x : number) : R :=
  match x with Int z => real z | Root k a b => value_at root a + value_at root b * root k end.

Lemma real_add x y : real (x + y) = real x + real y.
Proof. unfold real. now rewrite BigZ.spec_add, plus_IZR. Qed.
Lemma real_sub x y : real (x - y) = real x - real y.
Proof. unfold real. now rewrite BigZ.spec_sub, minus_IZR. Qed.
Lemma real_mul x y : real (x * y) = real x * real y.
Proof. unfold real. now rewrite BigZ.spec_mul, mult_IZR. Qed.
Lemma real_opp x : real (- x) = - real x.
Proof. unfold real. now rewrite BigZ.spec_opp, opp_IZR. Qed.
Lemma real_abs x : real (BigZ.abs x) = Rabs (real x).
Proof. unfold real. now rewrite BigZ.spec_abs, abs_IZR. Qed.
Lemma real_0 : real 0 = 0. Proof. easy. Qed.
Lemma real_1 : real 1 = 1. Proof. easy. Qed.
#[local] Hint Rewrite real_add real_sub real_mul real_opp real_abs real_0 real_1 : real.

Lemma real_compare x y : CompareSpec (real x = real y) (real x < real y) (real y < real x) (x ?= y)%bigZ.
Proof.
  unfold real. rewrite BigZ.spec_compare.
  destruct (Z.compare_spec (BigZ.to_Z x) (BigZ.to_Z y)); constructor; auto using IZR_lt, f_equal.
Qed.

Lemma real_ltb x y : (x <? y)%bigZ = true -> real x < real y.
Proof. rewrite BigZ.spec_ltb. intros ?%Z.ltb_lt. now apply IZR_lt. Qed.

(** ** Towers *)

(** A ball is a midpoint and a radius. *)
Definition ball := (bigZ * bigZ)%type.
Definition contains (b : ball) (x : R) := Rabs (x - real (fst b)) <= real (snd b).

(** [enclosure k] holds [zoom] times root k.  [height] is the fuel for recursion down the tower. *)
Class tower := { zoom : bigZ; height : nat; radicand : positive -> number; enclosure : positive -> ball }.

Class meaning (T : tower) := {
  root : positive -> R;
  zoom_pos : 0 < real zoom;
  root_pos : forall k, 0 < root k;
  root_square : forall k, root k * root k = value_at root (radicand k);
  root_enclosed : forall k, contains (enclosure k) (real zoom * root k) }.

Notation value := (value_at root).

(** ** Ring operations.  They keep the highest root outermost. *)

Definition zero := Int 0.
Definition one := Int 1.
Definition of_Z z := Int (BigZ.of_Z z).

Definition pack k a b :=
  match b with Int z => match (z ?= 0)%bigZ with Eq => a | _ => Root k a b end | _ => Root k a b end.

Fixpoint opp x := match x with Int z => Int (- z) | Root k a b => Root k (opp a) (opp b) end.

Fixpoint add x := fix add_x y :=
  match x, y with
  | Int m, Int n => Int (m + n)
  | Int _, Root l c d => Root l (add_x c) d
  | Root k a b, Int _ => Root k (add a y) b
  | Root k a b, Root l c d =>
      match (k ?= l)%positive with
      | Lt => Root l (add_x c) d
      | Gt => Root k (add a y) b
      | Eq => pack k (add a c) (add b d)
      end
  end.

Definition sub x y := add x (opp y).

(** [squared k x] is x times the square of root k. *)
Definition mul_with (squared : positive -> number -> number) := fix mul x := fix mul_x y :=
  match x, y with
  | Int m, Int n => Int (m * n)
  | Int _, Root l c d => pack l (mul_x c) (mul_x d)
  | Root k a b, Int _ => pack k (mul a y) (mul b y)
  | Root k a b, Root l c d =>
      match (k ?= l)%positive with
      | Lt => pack l (mul_x c) (mul_x d)
      | Gt => pack k (mul a y) (mul b y)
      | Eq => pack k (add (mul a c) (squared k (mul b d))) (add (mul a d) (mul b c))
      end
  end.

Section Arithmetic.
  Context {T : tower}.

  Fixpoint squared fuel k x :=
    match fuel with O => Root k zero (Root k zero x) | S fuel => mul_with (squared fuel) (radicand k) x end.

  Definition mul x y := mul_with (squared height) x y.
  Definition square x := mul x x.

  (** ** Signs *)

  Fixpoint degree x := match x with Int _ => O | Root _ a b => Nat.max (degree a) (S (degree b)) end.
  Fixpoint zoomed d z := match d with O => z | S d => (zoom * zoomed d z)%bigZ end.

  (** A ball around x * zoom ^ d, for d at least the degree of x.  Nothing is rounded. *)
  Fixpoint enclose d x : ball :=
    match x with
    | Int z => (zoomed d z, 0%bigZ)
    | Root k a b =>
        let (ma, ra) := enclose d a in let (mb, rb) := enclose (pred d) b in let (m, r) := enclosure k in
        (ma + mb * m, ra + (BigZ.abs mb * r + rb * (BigZ.abs m + r)))%bigZ
    end.

  (** A ball decides all but ties.  There, a + b * root k has the sign of the larger of a^2 and b^2 * radicand k. *)
  Fixpoint sign_with fuel x : option comparison :=
    match x, fuel with
    | Int z, _ => Some (z ?= 0)%bigZ
    | Root _ _ _, O => None
    | Root k a b, S fuel =>
        let (m, r) := enclose (degree x) x in
        if (r <? m)%bigZ then Some Gt else if (m <? - r)%bigZ then Some Lt else
        match sign_with fuel a, sign_with fuel b with
        | None, _ | _, None => None
        | Some Eq, s | s, Some Eq => s
        | Some Gt, Some Gt => Some Gt
        | Some Lt, Some Lt => Some Lt
        | Some Gt, Some Lt => sign_with fuel (sub (square a) (mul (square b) (radicand k)))
        | Some Lt, Some Gt => sign_with fuel (sub (mul (square b) (radicand k)) (square a))
        end
    end.

  Definition sign x := sign_with height x.
  Definition ltb x y := match sign (sub x y) with Some Lt => true | _ => false end.
  Definition leb x y := match sign (sub x y) with Some (Lt | Eq) => true | _ => false end.
  Definition eqb x y := match sign (sub x y) with Some Eq => true | _ => false end.

  (** |x| < y and |x| <= y. *)
  Definition abs_ltb x y := ltb (opp y) x && ltb x y.
  Definition abs_leb x y := leb (opp y) x && leb x y.

  Context {Tm : meaning T}.

  Lemma value_zero : value zero = 0. Proof. easy. Qed.
  Lemma value_one : value one = 1. Proof. easy. Qed.
  Lemma value_of_Z z : value (of_Z z) = IZR z.
  Proof. unfold of_Z, value_at, real. now rewrite BigZ.spec_of_Z. Qed.

  Lemma value_pack k a b : value (pack k a b) = value a + value b * root k.
  Proof.
    destruct b as [z|]; [|easy]. unfold pack. destruct (real_compare z 0) as [E| |]; try easy.
    cbn [value_at]. rewrite E, real_0. ring.
  Qed.

  Lemma value_opp x : value (opp x) = - value x.
  Proof. induction x as [z|k a IHa b IHb]; cbn [opp value_at]; [apply real_opp|]. rewrite IHa, IHb. ring. Qed.

  Lemma value_add x : forall y, value (add x y) = value x + value y.
  Proof.
    induction x as [m|k a IHa b IHb]; induction y as [n|l c IHc d _]; cbn [add value_at] in *.
    - apply real_add.
    - rewrite IHc. ring.
    - rewrite IHa. cbn [value_at]. ring.
    - destruct (Pos.compare_spec k l) as [<-| |]; rewrite ?value_pack; cbn [value_at];
        rewrite ?IHa, ?IHb, ?IHc; cbn [value_at]; ring.
  Qed.

  Lemma value_sub x y : value (sub x y) = value x - value y.
  Proof. unfold sub. now rewrite value_add, value_opp. Qed.

  Lemma value_mul_with f : (forall k x, value (f k x) = value x * (root k * root k)) ->
    forall x y, value (mul_with f x y) = value x * value y.
  Proof.
    intros Hf. induction x as [m|k a IHa b IHb]; induction y as [n|l c IHc d IHd]; cbn [mul_with value_at] in *.
    - apply real_mul.
    - rewrite value_pack, IHc, IHd. ring.
    - rewrite value_pack, IHa, IHb. cbn [value_at]. ring.
    - destruct (Pos.compare_spec k l) as [<-| |];
        rewrite value_pack, ?value_add, ?Hf, ?IHa, ?IHb, ?IHc, ?IHd; cbn [value_at]; ring.
  Qed.

  Lemma value_mul x y : value (mul x y) = value x * value y.
  Proof.
    apply value_mul_with. induction height as [|fuel IH]; intros k z; cbn [squared].
    - cbn [value_at]. rewrite value_zero. ring.
    - rewrite value_mul_with, root_square by easy. ring.
  Qed.

  Lemma value_square x : value (square x) = value x * value x.
  Proof. apply value_mul. Qed.

  Lemma real_zoomed d z : real (zoomed d z) = real zoom ^ d * real z.
  Proof. induction d as [|d IH]; cbn [zoomed pow]; [|rewrite real_mul, IH]; ring. Qed.

  Lemma enclose_spec x : forall d, (degree x <= d)%nat -> contains (enclose d x) (real zoom ^ d * value x).
  Proof.
    unfold contains. induction x as [z|k a IHa b IHb]; cbn [degree enclose value_at]; intros d Hd.
    { cbn [fst snd]. rewrite real_zoomed, Rminus_diag_eq, Rabs_R0, real_0; easy || lra. }
    destruct d as [|d]; [lia|]. specialize (IHa (S d) ltac:(lia)). specialize (IHb d ltac:(lia)).
    pose proof (root_enclosed k) as Hk. unfold contains in Hk. cbn [pred].
    destruct (enclose (S d) a) as [ma ra], (enclose d b) as [mb rb], (enclosure k) as [m r].
    cbn [fst snd pow] in *. autorewrite with real.
    set (ea := _ - real ma) in IHa. set (eb := _ - real mb) in IHb. set (e := _ - real m) in Hk.
    replace (_ - _) with (ea + (real mb * e + eb * (real m + e))) by (unfold ea, eb, e; ring).
    eapply Rle_trans; [apply Rabs_triang|apply Rplus_le_compat; [easy|]].
    eapply Rle_trans; [apply Rabs_triang|]. rewrite !Rabs_mult. pose proof (Rabs_triang (real m) e).
    apply Rplus_le_compat; apply Rmult_le_compat; auto using Rabs_pos; lra.
  Qed.

  Definition has_sign (x : R) (s : option comparison) :=
    match s with None => True | Some Eq => x = 0 | Some Lt => x < 0 | Some Gt => 0 < x end.

  Lemma has_sign_factor x y c s : 0 < c -> y = c * x -> has_sign y s -> has_sign x s.
  Proof. intros Hc ->. destruct s as [[]|]; cbn; nra. Qed.

  Lemma sign_with_spec fuel : forall x, has_sign (value x) (sign_with fuel x).
  Proof.
    induction fuel as [|fuel IH]; intros [z|k a b]; try easy;
      try (cbn [sign_with has_sign value_at]; now destruct (real_compare z 0)).
    cbn [sign_with]. pose proof (enclose_spec (Root k a b) _ (le_n _)) as Hball%Rabs_le_iff.
    pose proof (pow_lt _ (degree (Root k a b)) zoom_pos) as Hzoom.
    destruct (enclose _ _) as [m r]. cbn [fst snd] in Hball.
    destruct (r <? m)%bigZ eqn:Hpos; [apply real_ltb in Hpos; cbn [has_sign]; nra|].
    destruct (m <? - r)%bigZ eqn:Hneg; [apply real_ltb in Hneg; rewrite real_opp in Hneg; cbn [has_sign]; nra|].
    clear Hball Hzoom. generalize (root_pos k) (IH a) (IH b). cbn [value_at].
    destruct (sign_with fuel a) as [[]|], (sign_with fuel b)
      as [[]|]; cbn [has_sign]; intros Hk Ha Hb; try easy; try nra.
    - eapply (has_sign_factor _ _ (value b * root k - value a)), IH; [nra|].
      rewrite value_sub, value_mul, !value_square, <- root_square. ring.
    - eapply (has_sign_factor _ _ (value a - value b * root k)), IH; [nra|].
      rewrite value_sub, value_mul, !value_square, <- root_square. ring.
  Qed.

  Lemma sign_spec x : has_sign (value x) (sign x).
  Proof. apply sign_with_spec. Qed.

  Local Ltac by_sign x y :=
    generalize (sign_spec (sub x y)); rewrite value_sub; destruct (sign (sub x y)) as [[]|]; cbn; easy || lra.

  Lemma ltb_spec x y : ltb x y = true -> value x < value y.
  Proof. unfold ltb. by_sign x y. Qed.
  Lemma leb_spec x y : leb x y = true -> value x <= value y.
  Proof. unfold leb. by_sign x y. Qed.
  Lemma eqb_spec x y : eqb x y = true -> value x = value y.
  Proof. unfold eqb. by_sign x y. Qed.

  Lemma abs_ltb_spec x y : abs_ltb x y = true -> Rabs (value x) < value y.
  Proof. intros [Hlow%ltb_spec ?%ltb_spec]%andb_prop. rewrite value_opp in Hlow. split_Rabs; lra. Qed.
  Lemma abs_leb_spec x y : abs_leb x y = true -> Rabs (value x) <= value y.
  Proof. intros [Hlow%leb_spec ?%leb_spec]%andb_prop. rewrite value_opp in Hlow. split_Rabs; lra. Qed.
End Arithmetic.

#[export] Hint Rewrite @value_zero @value_one @value_of_Z @value_opp : value.
#[export] Hint Rewrite @value_add @value_sub @value_mul @value_square : value.

(** ** Building a tower, one root at a time.  A root that is not there, or cannot be added, stands for 1. *)

Section Building.
  Variable bits : positive.

  Local Definition table := PositiveMap.t (number * ball).
  Local Definition grid := let z := BigZ.pow_pos 2 bits in if (0 <? z)%bigZ then z else 1%bigZ.

  Local Definition tower_from (z : bigZ) (fuel : nat) (t : table) : tower :=
    let find k := match PositiveMap.find k t with Some found => found | None => (one, (z, 0%bigZ)) end in
    {| zoom := z; height := fuel; radicand k := fst (find k); enclosure k := snd (find k) |}.

  Local Fixpoint below k x := match x with Int _ => true
  | Root l a b => (l <? k)%positive && below k a && below k b end.

  (** A ball around zoom * sqrt x, if x is clearly positive. *)
  Local Definition enclose_sqrt (T : tower) x : option ball :=
    (let (m, r) := enclose (degree x) x in let unit := zoomed (degree x) 1 in
     let low := BigZ.sqrt (zoomed 2 (m - r) / unit) - 1 in let high := BigZ.sqrt (zoomed 2 (m + r) / unit) + 1 in
     if (0 <? high) && (low * low * unit <? zoomed 2 (m - r)) && (zoomed 2 (m + r) <? high * high * unit)
     then Some (low, high - low) else None)%bigZ.

  Local Fixpoint build z k t radicands : table :=
    match radicands with
    | [] => t
    | x :: rest =>
        match below k x, enclose_sqrt (tower_from z 0 t) x with
        | true, Some b => build z (Pos.succ k) (PositiveMap.add k (x, b) t) rest
        | _, _ => t
        end
    end.

  (** Root k is the square root of the k-th radicand, counting from 1. *)
  Definition tower_of radicands :=
    let z := grid in tower_from z (S (length radicands)) (build z 1 (PositiveMap.empty _) radicands).

  Local Lemma enclose_sqrt_spec T (Tm : meaning T) x b :
    enclose_sqrt T x = Some b -> 0 < value x /\ contains b (real zoom * sqrt (value x)).
  Proof.
    unfold enclose_sqrt. pose proof (enclose_spec x _ (le_n _)) as Hball%Rabs_le_iff.
    destruct (enclose _ x) as [m r]. cbn [fst snd] in Hball. cbv zeta.
    generalize (BigZ.sqrt (zoomed 2 (m - r) / zoomed (degree x) 1) - 1)%bigZ as low.
    generalize (BigZ.sqrt (zoomed 2 (m + r) / zoomed (degree x) 1) + 1)%bigZ as high. intros high low.
    destruct (_ && _) eqn:E; [|easy]. intros [= <-].
    apply andb_prop in E as [[Hpos%real_ltb Hlow%real_ltb]%andb_prop Hhigh%real_ltb].
    rewrite !real_mul, !real_zoomed in *. autorewrite with real in *.
    pose proof (pow_lt _ (degree x) zoom_pos) as Hunit. pose proof (pow_lt _ 2 zoom_pos) as Hzoom.
    assert (Hsquares : real low * real low < real zoom ^ 2 * value x < real high * real high).
    { split; apply Rmult_lt_reg_r with (real zoom ^ degree x); auto;
        clear Hpos Hunit; [clear Hhigh|clear Hlow]; nra. }
    assert (Hx : 0 < value x) by (clear - Hsquares Hzoom; nra). split; [easy|].
    assert (Hroot : 0 <= real zoom * sqrt (value x)) by (apply Rmult_le_pos; [left; apply zoom_pos|apply sqrt_pos]).
    rewrite <- (sqrt_sqrt (value x)) in Hsquares by lra.
    assert (real low <= real zoom * sqrt (value x) <= real high) by (split; apply le_of_squares; lra).
    apply Rabs_le_iff. cbn [fst snd]. rewrite real_sub. lra.
  Qed.

  Local Lemma value_below f g k x : below k x = true ->
    (forall l, (l < k)%positive -> f l = g l) -> value_at f x = value_at g x.
  Proof.
    intros Hx H. induction x as [|l a IHa b IHb]; [easy|]. cbn in *.
    apply andb_prop in Hx as [[?%Pos.ltb_lt ?]%andb_prop ?]. now rewrite IHa, IHb, H.
  Qed.

  Local Lemma below_succ k x : below k x = true -> below (Pos.succ k) x = true.
  Proof.
    induction x as [|l a IHa b IHb]; [easy|]. cbn. rewrite !andb_true_iff, !Pos.ltb_lt.
    intros [[] ?]. repeat split; auto. lia.
  Qed.

  Local Lemma build_meaning z fuel radicands : forall k t,
    meaning (tower_from z 0 t) -> (forall l, below k (@radicand (tower_from z 0 t) l) = true) ->
    meaning (tower_from z fuel (build z k t radicands)).
  Proof.
    induction radicands as [|x rest IH]; intros k t Tm Hbelow; cbn [build];
      [|destruct (below k x) eqn:Hx; [destruct (enclose_sqrt _ x) as [b|] eqn:Hb|]];
      try (destruct Tm as [f]; now exists f).
    apply (enclose_sqrt_spec _ Tm) in Hb as [Hpos Hb]. pose (T := tower_from z 0 t).
    set (f l := if (l =? k)%positive then sqrt (value x) else root l).
    assert (Hsame : forall y, below k y = true -> value_at f y = value y).
    { intros y Hy. apply (value_below _ _ k y Hy). intros l Hl. unfold f. destruct (Pos.eqb_spec l k); [lia|easy]. }
    apply IH; [exists f; [apply (@zoom_pos T Tm)|..]|]; intros l;
      cbn [tower_from radicand enclosure zoom]; try unfold f at 1;
      (destruct (Pos.eqb_spec l k) as [->|Hne]; rewrite ?PositiveMap.gss, ?PositiveMap.gso by easy); cbn [fst snd].
    - now apply sqrt_lt_R0.
    - apply (@root_pos T Tm).
    - rewrite Hsame by easy. unfold f. rewrite Pos.eqb_refl. apply sqrt_sqrt, Rlt_le, Hpos.
    - rewrite Hsame by apply Hbelow. unfold f. destruct (Pos.eqb_spec l k); [easy|apply (@root_square T Tm)].
    - easy.
    - apply (@root_enclosed T Tm).
    - now apply below_succ.
    - apply below_succ, Hbelow.
  Qed.

  Theorem tower_meaning radicands : meaning (tower_of radicands).
  Proof.
    apply build_meaning; [exists (fun _ => 1)|]; try intros k; cbn [tower_from radicand enclosure zoom];
      rewrite ?PositiveMap.gempty; try easy.
    - unfold grid. cbv zeta. destruct (0 <? _)%bigZ eqn:E; [now apply real_ltb in E|apply Rlt_0_1].
    - apply Rlt_0_1.
    - apply Rmult_1_r.
    - apply Rabs_le_iff. cbn [fst snd]. rewrite real_0. lra.
  Qed.
End Building.
