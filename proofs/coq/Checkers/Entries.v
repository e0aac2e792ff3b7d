(** * From the statement's real numbers to numbers that can be computed with

    A tactic reads the matrix as syntax, and a checker compares that syntax with the evidence's atoms. *)

From Coq Require Import Uint63.
From Certify Require Export Polytope.

Inductive expression :=
| Integer (z : Z) | Decimal (q : QArith_base.Q) | Opposite (a : expression) | Inverse (a : expression)
| Plus (a b : expression) | Times (a b : expression) | Power (a : expression) (n : nat) | Sqrt (a : expression).

Fixpoint denote e : R :=
  match e with
  | Integer z => IZR z | Decimal q => Q2R q | Opposite a => - denote a | Inverse a => / denote a
  | Plus a b => denote a + denote b | Times a b => denote a * denote b
  | Power a n => denote a ^ n | Sqrt a => sqrt (denote a)
  end.

Ltac quote x :=
  lazymatch x with
  | denote ?e => e
  | IZR ?z => constr:(Integer z)
  | Q2R ?q => constr:(Decimal q)
  | - ?a => let a := quote a in constr:(Opposite a)
  | / ?a => let a := quote a in constr:(Inverse a)
  | sqrt ?a => let a := quote a in constr:(Sqrt a)
  | ?a ^ ?n => let a := quote a in constr:(Power a n)
  | ?a + ?b => let a := quote a in let b := quote b in constr:(Plus a b)
  | ?a - ?b => let a := quote a in let b := quote b in constr:(Plus a (Opposite b))
  | ?a * ?b => let a := quote a in let b := quote b in constr:(Times a b)
  | ?a / ?b => let a := quote a in let b := quote b in constr:(Times a (Inverse b))
  end.

Ltac quote_row l :=
  lazymatch l with
  | [] => uconstr:(@nil expression)
  | ?x :: ?rest => let e := quote x in let rest := quote_row rest in uconstr:(@cons expression e rest)
  end.

Ltac quote_matrix l :=
  lazymatch l with
  | [] => uconstr:(@nil (list expression))
  | ?x :: ?rest => let e := quote_row x in let rest := quote_matrix rest in uconstr:(@cons (list expression) e rest)
  end.

Definition atoms_of (dimension : nat) (inliers : list nat) (vectors : list (list number)) (weights : list number) :
  atoms :=
  {| width := dimension; count := length vectors; mark j := existsb (Nat.eqb j) inliers;
     raw j := nth j vectors []; weight j := nth j weights zero |}.

Section Entries.
  Context {T : tower} {Tm : meaning T}.

  (** A fraction is a numerator and a positive denominator. *)
  Definition fraction := (number * number)%type.
  Definition stands_for (f : fraction) x := 0 < value (snd f) /\ value (fst f) = x * value (snd f).

  Definition times (f g : fraction) := (mul (fst f) (fst g), mul (snd f) (snd g)).
  Definition plus (f g : fraction) := (add (mul (fst f) (snd g)) (mul (fst g) (snd f)), mul (snd f) (snd g)).
  Definition inverse (f : fraction) :=
    match sign (fst f) with Some Gt => Some (snd f, fst f)
    | Some Lt => Some (opp (snd f), opp (fst f)) | _ => None end.
  Definition is_root (f r : fraction) :=
    leb zero (fst r) && ltb zero (snd r) && eqb (mul (square (fst r)) (snd f)) (mul (fst f) (square (snd r))).

  Local Notation "x <- a ;; b" :=
    (match a with Some x => b | None => None end) (at level 61, a at next level, right associativity).

  (** Square roots are not computed, but found among the [hints]. *)
  Fixpoint evaluate (hints : list fraction) e : option fraction :=
    match e with
    | Integer z => Some (of_Z z, one)
    | Decimal q => Some (of_Z (QArith_base.Qnum q), of_Z (Zpos (QArith_base.Qden q)))
    | Opposite a => f <- evaluate hints a ;; Some (opp (fst f), snd f)
    | Inverse a => f <- evaluate hints a ;; inverse f
    | Plus a b => f <- evaluate hints a ;; g <- evaluate hints b ;; Some (plus f g)
    | Times a b => f <- evaluate hints a ;; g <- evaluate hints b ;; Some (times f g)
    | Power a n => f <- evaluate hints a ;; Some (Nat.iter n (times f) (one, one))
    | Sqrt a => f <- evaluate hints a ;; find (is_root f) hints
    end.

  Lemma times_spec f g x y : stands_for f x -> stands_for g y -> stands_for (times f g) (x * y).
  Proof. intros [? Ef] [? Eg]. split; cbn [times fst snd]; rewrite !value_mul; [nra|]. rewrite Ef, Eg. ring. Qed.

  Lemma plus_spec f g x y : stands_for f x -> stands_for g y -> stands_for (plus f g) (x + y).
  Proof. intros [? Ef] [? Eg]. split; cbn [plus fst snd]; autorewrite with value; [nra|]. rewrite Ef, Eg. ring. Qed.

  Lemma inverse_spec f g x : stands_for f x -> inverse f = Some g -> stands_for g (/ x).
  Proof.
    intros [Hd E]. unfold inverse. generalize (sign_spec (fst f)).
    destruct (sign (fst f)) as [[]|]; try easy; cbn [has_sign]; intros Hsign [= <-]; split; cbn [fst snd];
      rewrite ?value_opp; try lra; rewrite E in *; field; nra.
  Qed.

  Lemma is_root_spec f r x : stands_for f x -> is_root f r = true -> stands_for r (sqrt x).
  Proof.
    intros [Hd E] (Htop%leb_spec & Hbottom%ltb_spec & H%eqb_spec)%and3. autorewrite with value in *. split; [easy|].
    replace x with (value (fst r) / value (snd r) * (value (fst r) / value (snd r))).
    - rewrite sqrt_square; [field|apply le_div_iff]; lra.
    - rewrite E in H.
      apply (Rmult_eq_reg_r (value (snd f) * (value (snd r) * value (snd r)))); [field_simplify; lra|].
      now apply Rgt_not_eq, Rmult_lt_0_compat, Rmult_lt_0_compat.
  Qed.

  Lemma evaluate_spec hints e : forall f, evaluate hints e = Some f -> stands_for f (denote e).
  Proof.
    induction e as [z|q|a IH|a IH|a IH b IHb|a IH b IHb|a IH n|a IH]; cbn [evaluate denote]; intros f;
      try (destruct (evaluate hints a) as [fa|]; [specialize (IH fa eq_refl)|easy]);
      try (destruct (evaluate hints b) as [fb|]; [specialize (IHb fb eq_refl)|easy]).
    - intros [= <-]. split; cbn [fst snd]; autorewrite with value; lra.
    - intros [= <-]. pose proof (IZR_lt 0 (Zpos (QArith_base.Qden q)) eq_refl).
      split; cbn [fst snd]; rewrite !value_of_Z; [easy|]. unfold Q2R. field. lra.
    - intros [= <-]. destruct IH. split; cbn [fst snd]; rewrite ?value_opp; lra.
    - now apply inverse_spec.
    - intros [= <-]. now apply plus_spec.
    - intros [= <-]. now apply times_spec.
    - intros [= <-]. induction n; [|now apply times_spec].
      split; cbn [Nat.iter nat_rect fst snd pow]; rewrite value_one; lra.
    - intros [_ H]%find_some. now apply (is_root_spec fa).
  Qed.

  (** ** The matrix: column j times [factor j] is [raw j] *)

  Context {A : atoms}.

  Definition entry (matrix : list (list expression)) i j := nth j (nth i matrix []) (Integer 0).

  Definition matrix_ok hints (factor : nat -> number) matrix :=
    (width =? length matrix)%nat && (count =? length (hd [] matrix))%nat && all_below count (fun j =>
      ltb zero (factor j) && all_below width (fun i =>
        match evaluate hints (entry matrix i j) with
        | Some f => eqb (mul (factor j) (fst f)) (mul (nth i (raw j) zero) (snd f))
        | None => false
        end)).

  Lemma matrix_spec hints factor matrix chosen (Pi := columns (map (map denote) matrix) chosen) :
    matrix_ok hints factor matrix = true -> width = dimension Pi /\
      count = size Pi /\ forall j, (j < size Pi)%nat ->
      0 < value (factor j) /\ equal (dimension Pi) (entries (raw j)) (scale (value (factor j)) (atom Pi j)).
  Proof.
    intros (Hwidth%Nat.eqb_eq & Hcount%Nat.eqb_eq & H)%and3.
    assert (Hlength : forall X Y (f : X -> Y) l, length (map f l) = length l) by (induction l; cbn; auto).
    replace (dimension Pi) with width by (cbn; now rewrite Hlength).
    replace (size Pi) with count by (destruct matrix; cbn; now rewrite ?Hlength).
    do 2 (split; [easy|]). intros j [Hpos%ltb_spec Hcolumn]%(all_below_spec _ _ j H)%andb_prop. split; [easy|].
    intros i Hi%(all_below_spec _ _ i Hcolumn). destruct (evaluate _ _) as [f|] eqn:E; [|easy].
    apply evaluate_spec in E as [Hd E]. apply eqb_spec in Hi. rewrite !value_mul, E in Hi. unfold scale.
    replace (atom Pi j i) with (denote (entry matrix i j)).
    - apply (Rmult_eq_reg_r (value (snd f))); unfold entries; lra.
    - unfold entry. now rewrite <- (map_nth denote), <- (map_nth (map denote)).
  Qed.

  Theorem presents_as_written hints matrix chosen : (forall j, mark j = existsb (Nat.eqb j) chosen) ->
    matrix_ok hints weight matrix = true -> presents (columns (map (map denote) matrix) chosen).
  Proof. intros Hmark (? & ? & H)%(matrix_spec _ _ _ chosen). split; auto; apply H. Qed.

  Definition lengths_ok :=
    all_below count (fun j => ltb zero (weight j) && eqb (square (weight j)) (square_norm (raw j))).

  Theorem presents_normalised hints factors matrix chosen : (forall j, mark j = existsb (Nat.eqb j) chosen) ->
    matrix_ok hints (fun j => nth j factors zero) matrix && lengths_ok = true ->
    presents (normalised (columns (map (map denote) matrix) chosen)).
  Proof.
    intros Hmark [(Hwidth & Hcount & H)%(matrix_spec _ _ _ chosen) Hlengths]%andb_prop.
    unfold lengths_ok in Hlengths. rewrite Hcount in Hlengths. set (Pi := columns _ _) in *.
    split; auto; intros j Hj; pose proof (all_below_spec _ _ j Hlengths Hj)
      as [Hpos%ltb_spec E%eqb_spec]%andb_prop; [easy|].
    destruct (H j Hj) as [Hfactor Hraw]. unfold square_norm in E. rewrite value_zero in Hpos.
    rewrite value_square, value_inner, Hwidth, <- norm_square in E. apply Rsqr_inj in E; [|lra|apply norm_nonneg].
    rewrite (norm_equal _ _ _ Hraw), norm_scale, Rabs_pos_eq in E by lra.
    intros i Hi. rewrite (Hraw i Hi), E. unfold scale. cbn [normalised atom]. field. nra.
  Qed.

  (** ** Bounds on the inradius *)

  Context {Pi : dictionary} {presented : presents Pi}.

  Definition between_ok r t low high :=
    match evaluate [] low, evaluate [] high with
    | Some l, Some h => threshold_ok r && leb zero (fst h) &&
        leb (mul (square (fst l)) (bottom r)) (mul (top r) (square (snd l))) &&
        leb (mul (top t) (square (snd h))) (mul (square (fst h)) (bottom t))
    | _, _ => false
    end.

  Theorem inradius_bounds r t p low high : covers Pi (level r) ->
    far_point_ok t p && between_ok r t low high = true -> inradius_between Pi (denote low) (denote high).
  Proof.
    intros Hr [Hfar H]%andb_prop. destruct (far_point t p Hfar) as (Hp & Hnonzero & Hupper).
    destruct (inradius_exists Pi _ Hp Hnonzero) as [exact Hexact]. exists exact. split; [easy|].
    apply (inradius_covers Pi _ _ Hp Hnonzero) in Hexact as [Hbelow%Hupper Habove]. apply Habove in Hr.
    unfold between_ok in H. destruct (evaluate [] low) as [l|] eqn:El; [|easy].
    destruct (evaluate [] high) as [h|] eqn:Eh; [|easy].
    apply evaluate_spec in El as [Hl El], Eh as [Hh Eh].
    apply andb_prop in H as [((Hlevel & Hbr & Er)%level_spec & Hsign%leb_spec & Hlow%leb_spec)%and3 Hhigh%leb_spec].
    apply andb_prop in Hfar as [[(_ & Hbt & Et)%level_spec _]%andb_prop _].
    autorewrite with value in Hsign, Hlow, Hhigh. rewrite El, Er in Hlow. rewrite Eh, Et in Hhigh. split.
    - eapply Rle_trans, Hr. apply le_of_squares; [easy|].
      apply (Rmult_le_reg_r _ _ _ (Rmult_lt_0_compat _ _ Hbr (Rmult_lt_0_compat _ _ Hl Hl))). lra.
    - eapply Rle_trans; [apply Hbelow|]. apply le_of_squares; [clear - Hsign Eh Hh; nra|].
      apply (Rmult_le_reg_r _ _ _ (Rmult_lt_0_compat _ _ Hbt (Rmult_lt_0_compat _ _ Hh Hh))). lra.
  Qed.
End Entries.

(** ** Tactics for a dictionary's proof *)

(** Leave a computation to [Qed], so that it runs only once. *)
Ltac by_computation := vm_cast_no_check (@eq_refl bool true).

Tactic Notation "present" uconstr(hints) uconstr(factors) :=
  lazymatch goal with
  | |- presents (normalised (columns ?matrix ?chosen)) =>
      let e := quote_matrix matrix in refine (presents_normalised hints factors e chosen (fun _ => eq_refl) _)
  | |- presents (columns ?matrix ?chosen) =>
      let e := quote_matrix matrix in refine (presents_as_written hints e chosen (fun _ => eq_refl) _)
  end; by_computation.

Ltac bound_inradius covering t p :=
  lazymatch goal with
  | |- inradius_between _ ?low ?high =>
      let low := quote low in let high := quote high in refine (inradius_bounds _ t p low high covering _)
  end; by_computation.

(** ** Writing evidence.  Coq reads machine integers far faster than any other numerals. *)

Module Literals.
  Definition p (n : int) := Int (BigZ.Pos (BigN.N0 n)).
  Definition m (n : int) := Int (BigZ.Neg (BigN.N0 n)).

  (** Longer integers are lists of digits in base 2^62, the lowest first. *)
  Definition digits := fold_right (fun n high => (BigZ.Pos (BigN.N0 n)
    + high * BigZ.Pos (BigN.N0 0x4000000000000000))%bigZ) 0%bigZ.
  Definition P l := Int (digits l).
  Definition M l := Int (- digits l).

  Definition positive_of (n : int) := Z.to_pos (Uint63.to_Z n).
  Definition nat_of (n : int) := Z.to_nat (Uint63.to_Z n).
  Definition r (k : int) := Root (positive_of k).

  (** The code 2 i stands for item i, counted from 0, and 2 i + 1 for its negative. *)
  Definition signed_of (n : int) := {| negative := negb (is_even n); label := positive_of (n / 2 + 1) |}.

  Definition t (j : int) (x : number) := (nat_of j, x).
  Definition over := Build_point.
  Definition c := Build_coordinates.
  Definition v (cell neighbours : list int) x := Build_vertex (map signed_of cell) (map signed_of neighbours) x.
End Literals.
