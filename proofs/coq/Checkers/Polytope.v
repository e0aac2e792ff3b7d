(** * Verdicts that need every dual point

    The evidence is the graph of a simple polytope in the span, with the polar's normals and slightly larger bounds.
    It lists one vertex of each opposite pair, with the constraints that are tight there and the vertex reached by
    leaving each.  Bounds are integers, so checking the graph takes no square roots beyond the entries' own. *)

From Coq Require Import FMapPositive.
From Certify Require Export Witnesses.

(** An atom or a vertex, counted from 1, or its negative. *)
Record signed := { negative : bool; label : positive }.

Definition index c := pred (Pos.to_nat (label c)).
Definition flip (b : bool) c := {| negative := xorb b (negative c); label := label c |}.
Definition unit_of (b : bool) := if b then -1 else 1.

Fixpoint member c cell :=
  match cell with
  | [] => false
  | d :: rest => if (label c =? label d)%positive then Bool.eqb (negative c) (negative d) else member c rest
  end.

Lemma member_spec c cell : member c cell = true -> In c cell.
Proof.
  induction cell as [|d rest IH]; [easy|]. cbn. destruct (Pos.eqb_spec (label c) (label d)); [|auto].
  intros ?%eqb_prop. left. destruct c, d. cbn in *. congruence.
Qed.

(** A point of the span: coefficients on the basis, over a common denominator. *)
Record coordinates := { denominator : number; numerators : list number }.
Record vertex := { cell : list signed; neighbours : list signed; corner : coordinates }.

(** The polytope is |raw j . x| <= bounds j / scaling, for the inliers j. *)
Record polytope := {
  basis : list nat; spanning : list point; scaling : number; bounds : list number; vertices : list vertex }.

Definition numbered {X} (l : list X) :=
  fst (fold_left (fun '(table, i) x => (PositiveMap.add i x table, Pos.succ i))
    l (PositiveMap.empty X, 1%positive)).

Lemma numbered_spec {X} (l : list X) i x : PositiveMap.find i (numbered l) = Some x -> In x l.
Proof.
  unfold numbered. induction l as [|y l IH] using rev_ind; [cbn [fold_left fst]; now rewrite PositiveMap.gempty|].
  rewrite fold_left_app, in_app_iff. destruct (fold_left _ l _) as [table n]. cbn [fold_left fst] in *.
  destruct (Pos.eq_dec i n) as [->|]; [rewrite PositiveMap.gss; intros [= ->]; right; now left|].
  rewrite PositiveMap.gso by easy. auto.
Qed.

Lemma nth_table {X} (f : nat -> X) n j default : (j < n)%nat -> nth j (map f (seq 0 n)) default = f j.
Proof.
  intros Hj. apply nth_error_nth, map_nth_error. rewrite (nth_error_nth' _ O), seq_nth; auto.
  enough (forall m, length (seq m n) = n) as -> by easy. clear Hj. induction n; intros; cbn; auto.
Qed.

Section Polytope.
  Context {T : tower} {A : atoms} {Tm : meaning T} {Pi : dictionary} {presented : presents Pi}.
  Variable P : polytope.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation "<< u , v >>" := (dot D u v).

  (** ** Computing in coordinates.  Each checker builds the table [G] of inner products with the basis once. *)

  Fixpoint pairing (u v : list number) :=
    match u, v with x :: u, y :: v => add (mul x y) (pairing u v) | _, _ => zero end.

  Definition gram := map (fun j => map (fun b => product j (raw b)) (basis P)) (seq 0 count).
  Definition against (G : list (list number)) j x := pairing (nth j G []) (numerators x).
  Definition signed_against G c x := if negative c then opp (against G (index c) x) else against G (index c) x.
  Definition square_length G x := pairing (map (fun b => against G b x) (basis P)) (numerators x).

  Definition lift x := entries (expand (combine (basis P) (numerators x))).
  Definition located x := scale (/ value (denominator x)) (lift x).
  Definition normal c := scale (unit_of (negative c)) (atom Pi (index c)).

  Lemma pairing_spec u f x : (forall b, In b (basis P) -> value (f b) = <<u, entries (raw b)>>) ->
    value (pairing (map f (basis P)) (numerators x)) = <<u, lift x>>.
  Proof.
    unfold lift. generalize (numerators x). induction (basis P) as [|b rest IH]; intros [|y ys] H;
      try (rewrite dot_zero; [easy|intros i _; apply entries_nil]).
    cbn [map pairing combine expand fold_right fst snd].
    rewrite dot_add_multiple, value_add, value_mul, H, IH by auto with datatypes.
    unfold expand. ring.
  Qed.

  Lemma value_against j x : (j < N)%nat -> value (against gram j x) = value (weight j) * <<atom Pi j, lift x>>.
  Proof.
    intros Hj. unfold against, gram. rewrite count_eq, nth_table, <- dot_scale_l by easy.
    apply pairing_spec. intros b _. now rewrite value_product, dot_scale_l.
  Qed.

  Lemma dot_located u x : 0 < value (denominator x) -> <<u, lift x>> = <<u, located x>> * value (denominator x).
  Proof. intros. unfold located. rewrite dot_scale_r. field. lra. Qed.

  Lemma abs_against j x : (j < N)%nat -> 0 < value (denominator x) ->
    0 < value (mul (denominator x) (weight j)) /\
    Rabs (value (against gram j x)) = correlation Pi (located x) j * value (mul (denominator x) (weight j)).
  Proof.
    intros Hj Hd. pose proof (weight_pos j Hj). rewrite value_mul. split; [nra|].
    rewrite value_against, dot_located, !Rabs_mult, (Rabs_pos_eq (value (weight j))),
      (Rabs_pos_eq (value (denominator x))) by (easy || lra).
    unfold correlation. ring.
  Qed.

  Lemma value_signed_against c x : (index c < N)%nat -> 0 < value (denominator x) ->
    value (signed_against gram c x) = value (weight (index c)) * <<normal c, located x>> * value (denominator x).
  Proof.
    intros Hc Hd. unfold signed_against, normal. rewrite dot_scale_l.
    destruct (negative c); rewrite ?value_opp, value_against, dot_located by easy; cbn [unit_of]; ring.
  Qed.

  Lemma dot_flip b c v : <<normal (flip b c), v>> = unit_of b * <<normal c, v>>.
  Proof.
    unfold normal, index. rewrite !dot_scale_l. cbn [flip negative label]. destruct b, (negative c); cbn; ring.
  Qed.

  (** ** The graph *)

  Definition bound c := nth (index c) (bounds P) zero.
  Definition default := {| negative := false; label := 1 |}.

  Definition vertex_ok G v := let x := corner v in
    ltb zero (denominator x) && (length (cell v) =? length (basis P))%nat &&
    forallb (fun c => is_inlier (index c) && eqb (signed_against G c x) (mul (bound c) (denominator x))) (cell v).

  (** Neighbour k is strictly inside constraint k, and shares all the others. *)
  Definition edge_ok G table v k := let link := nth k (neighbours v) default in
    match PositiveMap.find (label link) table with
    | None => false
    | Some w => let theirs := map (flip (negative link)) (cell v) in let c := nth k theirs default in
        ltb (signed_against G c (corner w)) (mul (bound c) (denominator (corner w))) &&
        all_below (length (basis P)) (fun l => (l =? k)%nat || member (nth l theirs default) (cell w))
    end.

  Definition polytope_ok := let G := gram in let table := numbered (vertices P) in
    forallb is_inlier (basis P) && spans_ok (basis P) (spanning P) && ltb zero (scaling P) &&
    forallb (fun j => leb (mul (scaling P) (weight j)) (nth j (bounds P) zero)) inliers &&
    match vertices P with [] => false | _ => true end &&
    forallb (fun v => vertex_ok G v && all_below (length (basis P)) (edge_ok G table v)) (vertices P).

  Hypothesis valid : polytope_ok = true.

  Lemma valid_parts :
    (forall b, In b (basis P) -> inlier Pi b) /\ spans Pi (basis P) /\ 0 < value (scaling P) /\
    (forall c, inlier Pi (index c) -> value (scaling P) * value (weight (index c)) <= value (bound c)) /\
    vertices P <> [] /\
    forall v, In v (vertices P) -> vertex_ok gram v = true /\
      all_below (length (basis P)) (edge_ok gram (numbered (vertices P)) v) = true.
  Proof.
    pose proof valid as (Hbasis & ?%spans_sound & ?%ltb_spec & Hbounds & Hsome & Hall)%and6.
    split; [now intros b ?%(forallb_spec _ _ b Hbasis)%is_inlier_iff|]. do 2 (split; [easy|]). split; [|split].
    - intros c Hc%in_inliers%(forallb_spec _ _ _ Hbounds)%leb_spec. now rewrite value_mul in Hc.
    - now destruct (vertices P).
    - now intros v ?%(forallb_spec _ _ v Hall)%andb_prop.
  Qed.

  Lemma located_in_span x : in_span Pi (located x).
  Proof.
    apply span_scale, signal_in_span, forallb_forall.
    intros [b y] Hb%in_combine_l. now apply is_inlier_iff, valid_parts.
  Qed.

  Lemma value_square_length x : 0 < value (denominator x) ->
    value (square_length gram x) =
      (norm D (located x) * value (denominator x)) * (norm D (located x) * value (denominator x)).
  Proof.
    intros Hd. unfold square_length. rewrite (pairing_spec (lift x)).
    - rewrite dot_located, dot_comm, dot_located, <- norm_square by easy. ring.
    - intros b [Hb _]%valid_parts. now rewrite value_against, dot_raw, dot_comm.
  Qed.

  Lemma vertex_spec v : In v (vertices P) -> 0 < value (denominator (corner v)) /\
    length (cell v) = length (basis P) /\
    forall c, In c (cell v) -> inlier Pi (index c) /\
      <<normal c, located (corner v)>> = value (bound c) / value (weight (index c)).
  Proof.
    intros [(Hd%ltb_spec & Hlength%Nat.eqb_eq & H)%and3 _]%valid_parts. do 2 (split; [easy|]).
    intros c [Hc%is_inlier_iff E%eqb_spec]%(forallb_spec _ _ c H)%andb_prop. split; [easy|].
    rewrite value_signed_against, value_mul in E by (easy || apply Hc). rewrite value_zero in Hd.
    apply Rmult_eq_reg_r in E; [|lra]. rewrite <- E. field. apply Rgt_not_eq, weight_pos, Hc.
  Qed.

  Lemma edge_spec v k : In v (vertices P) -> (k < length (basis P))%nat ->
    exists w sign, In w (vertices P) /\ Rabs sign = 1 /\
    is_edge D (length (basis P)) (basis_vectors (basis P)) (fun l => normal (nth l (cell v) default)) k
      (step (scale sign (located (corner w))) (-1) (located (corner v))).
  Proof.
    intros Hv Hk. destruct (vertex_spec v Hv) as (_ & Hlength & Htight).
    apply valid_parts in Hv as [_ H]. apply (all_below_spec _ _ k) in H; [|easy]. unfold edge_ok in H.
    set (b := negative (nth k (neighbours v) default)) in H.
    destruct (PositiveMap.find _ _) as [w|] eqn:Hw; [|easy]. apply numbered_spec in Hw.
    destruct (vertex_spec w Hw) as (Hd & _ & Htheirs). apply andb_prop in H as [Hinside%ltb_spec Hshared].
    assert (Hnth : forall l, (l < length (basis P))%nat -> In (nth l (cell v) default) (cell v) /\
              nth l (map (flip b) (cell v)) default = flip b (nth l (cell v) default)).
    { rewrite <- Hlength. intros l Hl. split; [now apply nth_In|].
      now apply nth_error_nth, map_nth_error, nth_error_nth'. }
    exists w, (unit_of b). split; [easy|split; [clear; destruct b; cbn; split_Rabs; lra|split; [|split]]].
    - apply valid_parts, span_step; [apply span_scale|]; apply located_in_span.
    - destruct (Hnth k Hk) as [[[Hc _] Hmine]%Htight E].
      rewrite E, value_signed_against, value_mul, dot_flip in Hinside by easy.
      rewrite dot_step_r, dot_scale_r, Hmine.
      apply (Rmult_lt_reg_r _ _ _ Hd) in Hinside. rewrite Rmult_comm in Hinside.
      apply lt_div_iff in Hinside; [|now apply weight_pos].
      unfold bound, index in *. cbn [flip label] in Hinside. lra.
    - intros l Hl Hne%Nat.eqb_neq. destruct (Hnth l Hl) as [[_ Hmine]%Htight E].
      apply (all_below_spec _ _ l) in Hshared; [|easy]. cbv beta in Hshared. rewrite Hne, E in Hshared.
      apply member_spec, Htheirs in Hshared as [_ Hsame].
      rewrite dot_step_r, dot_scale_r, Hmine, <- dot_flip, Hsame.
      unfold bound, index. cbn [flip label]. ring.
  Qed.

  (** Any points will do that are at or beyond the polar's own constraints in each cell. *)
  Theorem cells_enclose (Q : vector -> Prop) :
    (forall v, In v (vertices P) -> exists x, Q (located x) /\
      forall c, In c (cell v) -> 1 <= <<normal c, located x>>) ->
    encloses Pi Q.
  Proof.
    intros H. apply (pivoting_encloses Pi (length (basis P)) (basis_vectors (basis P))) with
      (vertices := vertices P) (place := fun v => located (corner v))
      (normal := fun v l => normal (nth l (cell v) default));
      try apply valid_parts; [apply edge_spec|].
    intros v Hv. destruct (H v Hv) as (x & HQ & Hbeyond), (vertex_spec v Hv) as (_ & <- & Htight).
    exists (located x). split; [easy|split; [apply located_in_span|]]. intros k w Hk%(nth_In _ default) Hw.
    eapply Rle_trans, Hbeyond, Hk. apply Htight in Hk as [Hk%(polar_elim Pi w _ Hw)%Rabs_le_iff _].
    unfold normal. rewrite dot_scale_l. destruct (negative _); cbn [unit_of]; lra.
  Qed.

  (** The polytope's own vertices are such points. *)
  Definition scaled v :=
    {| denominator := mul (scaling P) (denominator (corner v)); numerators := numerators (corner v) |}.

  Corollary vertices_enclose (Q : vector -> Prop) :
    (forall v, In v (vertices P) -> 0 < value (denominator (scaled v)) -> Q (located (scaled v))) -> encloses Pi Q.
  Proof.
    intros H. apply cells_enclose. intros v Hv. destruct (vertex_spec v Hv) as (Hd & _ & Htight).
    destruct valid_parts as (_ & _ & Hscaling & Hbounds & _). exists (scaled v). split.
    - apply H; [easy|]. cbn [scaled denominator]. rewrite value_mul. now apply Rmult_lt_0_compat.
    - intros c [Hc E]%Htight.
      replace <<normal c, located (scaled v)>> with (<<normal c, located (corner v)>> / value (scaling P)).
      + rewrite E. apply le_div_iff, le_div_iff; [easy|apply weight_pos, Hc|]. rewrite Rmult_1_l. auto.
      + unfold located, lift. cbn [scaled denominator numerators]. rewrite !dot_scale_r, value_mul. field. lra.
  Qed.

  (** ** The inradius is at least t *)

  Definition radius_ok t := let G := gram in threshold_ok t && forallb (fun v => let x := scaled v in
    leb (mul (top t) (square_length G x)) (mul (bottom t) (square (denominator x)))) (vertices P).

  Theorem radius_sound t : radius_ok t = true -> covers Pi (level t).
  Proof.
    intros [(Hlevel & Hbottom & Htop)%level_spec H]%andb_prop. apply enclosure_covers, vertices_enclose; [easy|].
    intros v Hshort%(forallb_spec _ _ v H)%leb_spec Hd.
    rewrite !value_mul, value_square_length, value_square, Htop in Hshort by easy.
    apply (Rmult_le_reg_r _ _ _ Hd), le_of_squares; [lra|]. apply (Rmult_le_reg_l _ _ _ Hbottom). lra.
  Qed.

  (** ** No outlier has a cosine above t with a dual point.  The evidence is the polar's own point for each cell. *)

  Definition exact_point_ok G t v x := let room := mul (top t) (square_length G x) in
    ltb zero (denominator x) &&
    forallb (fun c => leb (mul (denominator x) (weight (index c))) (signed_against G c x)) (cell v) &&
    forallb (fun j => abs_leb (against G j x) (mul (denominator x) (weight j))) inliers &&
    forallb (fun k => leb (mul (bottom t) (square (against G k x))) (mul (square (weight k)) room)) outliers.

  Definition dual_points_ok t points := threshold_ok t && each (vertices P) points (exact_point_ok gram t).

  Theorem dual_points_sound t points w : dual_points_ok t points = true ->
    dual_point Pi w -> cosines_below Pi (level t) w.
  Proof.
    intros [(Hlevel & Hbottom & Htop)%level_spec H]%andb_prop.
    apply enclosure_dual_points, cells_enclose. intros v Hv.
    destruct (each_spec _ v _ _ H Hv) as (x & (Hd%ltb_spec & Hcell & Hin & Hout)%and4).
    rewrite value_zero in Hd. exists x. split; [split|].
    - apply polar_intro; [apply located_in_span|]. intros j Hj.
      destruct (abs_against j x (proj1 Hj) Hd) as [Hpos E].
      apply in_inliers, (forallb_spec _ _ j Hin), abs_leb_spec in Hj. apply (Rmult_le_reg_r _ _ _ Hpos). lra.
    - intros k Hk. destruct (abs_against k x (proj1 Hk) Hd) as [Hpos E].
      apply in_outliers, (forallb_spec _ _ k Hout), leb_spec in Hk.
      rewrite !value_mul, !value_square, <- Rabs_square, E, value_square_length, Htop in Hk by easy.
      apply (Rmult_le_reg_r _ _ _ Hpos), le_of_squares; [auto using Rmult_le_pos, norm_nonneg, Rlt_le|].
      rewrite value_mul in *. apply (Rmult_le_reg_l _ _ _ Hbottom). lra.
    - intros c Hc. destruct (vertex_spec v Hv) as (_ & _ & Htight), (Htight c Hc) as [[Hrange _] _].
      apply (forallb_spec _ _ c Hcell), leb_spec in Hc. rewrite value_mul, value_signed_against in Hc by easy.
      apply (Rmult_le_reg_r _ _ _ (Rmult_lt_0_compat _ _ Hd (weight_pos _ Hrange))). lra.
  Qed.

  (** ** Basis pursuit succeeds.  For each vertex x, the evidence is some e > 0 and a vector that projects to e x. *)

  Definition extension_ok G v (evidence : number * list number) := let x := scaled v in let (e, w) := evidence in
    ltb zero e && forallb (fun b => eqb (product b w) (mul e (against G b x))) (basis P) &&
    forallb (fun k => abs_ltb (product k w) (mul (mul e (denominator x)) (weight k))) outliers.

  Definition bp_ok extensions := each (vertices P) extensions (extension_ok gram).

  Theorem bp_holds extensions : bp_ok extensions = true -> BP Pi.
  Proof.
    intros H. apply enclosure_BP, vertices_enclose.
    intros v Hv Hd. destruct (each_spec _ v _ _ H Hv) as [[e w] Hok].
    apply andb_prop in Hok as [[He%ltb_spec Hsame]%andb_prop Hout]. rewrite value_zero in He.
    set (x := scaled v) in *. pose proof (Rmult_lt_0_compat _ _ He Hd) as Hpos.
    exists (scale (/ (value e * value (denominator x))) (entries w)). split.
    - intros u Hu. enough (E : <<step (entries w) (- value e) (lift x), u>> = 0).
      { rewrite dot_step_l in E. unfold located. rewrite !dot_scale_l.
        apply (Rmult_eq_reg_l (value e * value (denominator x))); [|lra].
        field_simplify; lra. }
      apply (orthogonal_to_span (basis P)); [apply valid_parts| |easy]. intros b Hb.
      assert (Hrange : (b < N)%nat) by now apply valid_parts in Hb as [].
      apply (forallb_spec _ _ b Hsame), eqb_spec in Hb.
      rewrite value_mul, value_product, value_against in Hb by easy.
      rewrite dot_raw, dot_comm, dot_step_r by easy. lra.
    - intros k Hk. pose proof (forallb_spec _ _ k Hout (in_outliers k Hk)) as Hsmall%abs_ltb_spec.
      rewrite abs_product, !value_mul in Hsmall by apply Hk. rewrite correlation_divided by easy.
      apply div_lt_iff, (Rmult_lt_reg_l _ _ _ (weight_pos k (proj1 Hk))); lra.
  Qed.
End Polytope.

(** ** The PRC and the DRC hold: the cosines are at most t, which is below a lower bound r on the inradius *)

Section Conditions.
  Context {T : tower} {A : atoms} {Tm : meaning T} {Pi : dictionary} {presented : presents Pi}.

  Definition gap_ok t r := threshold_ok t && threshold_ok r &&
    ltb (mul (top t) (bottom r)) (mul (top r) (bottom t)).

  Lemma gap_spec t r : gap_ok t r = true -> 0 <= level t < level r.
  Proof.
    intros ((Ht & Hbt & Et)%level_spec & (Hr & Hbr & Er)%level_spec & H%ltb_spec)%and3. split; [easy|].
    rewrite !value_mul, Et, Er in H. apply Rsqr_incrst_0; auto.
    apply (Rmult_lt_reg_r _ _ _ (Rmult_lt_0_compat _ _ Hbt Hbr)).
    unfold Rsqr. lra.
  Qed.

  (** [p] only shows that the span is not {0}. *)
  Theorem prc_holds r p t shadows : covers Pi (level r) ->
    polar_ok p && gap_ok t r && short_shadows_ok t shadows = true -> PRC Pi.
  Proof.
    intros Hr ((_ & [Hp _] & Hnonzero)%polar_spec & Hgap%gap_spec & H)%and3.
    apply (condition_intro Pi _ (place p) (level t) (level r)); eauto using nontrivial_span, short_shadows.
  Qed.

  Theorem drc_holds P r p t points : polytope_ok P = true -> covers Pi (level r) ->
    polar_ok p && gap_ok t r && dual_points_ok P t points = true -> DRC Pi.
  Proof.
    intros HP Hr ((_ & [Hp _] & Hnonzero)%polar_spec & Hgap%gap_spec & H)%and3.
    apply (condition_intro Pi _ (place p) (level t) (level r));
      eauto using nontrivial_dual_points, dual_points_sound.
  Qed.
End Conditions.
