(** * Enclosing the polar

    A list of vertices that is closed under pivoting encloses the polar.  An enclosure bounds the inradius, holds
    the dual points, and reduces basis pursuit to one question at each vertex. *)

From Certify Require Export Ladder.

Section Enclosure.
  Variable Pi : dictionary.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation "<< u , v >>" := (dot D u v).

  (** The polar lies in the convex hull of the points [P] and their negatives. *)
  Definition encloses (P : vector -> Prop) :=
    forall c, exists p, P p /\ forall w, in_polar Pi w -> <<c, w>> <= Rabs <<c, p>>.

  Section Pivoting.
    Variables (s : nat) (basis : nat -> vector).
    Hypothesis basis_spans : forall v, in_span Pi v -> spanned D s basis v.

    (** Each vertex stands for a pair of opposite points, and has [s] constraints. *)
    Variables (vertex : Type) (vertices : list vertex) (place : vertex ->
      vector) (normal : vertex -> nat -> vector).
    Hypothesis some_vertex : vertices <> [].
    Hypothesis closed : forall v k, In v vertices -> (k < s)%nat -> exists w sign,
      In w vertices /\ Rabs sign = 1 /\ is_edge D s basis (normal v) k (step (scale sign (place w)) (-1) (place v)).

    (** The vertices supply only the constraints: any point [p] at or beyond those of a vertex may stand in for it. *)
    Theorem pivoting_encloses (P : vector -> Prop) :
      (forall v, In v vertices -> exists p, P p /\ in_span Pi p /\
         forall k w, (k < s)%nat -> in_polar Pi w -> <<normal v k, w>> <= <<normal v k, p>>) ->
      encloses P.
    Proof.
      intros H c. destruct (argmax (fun v => Rabs <<c, place v>>) vertices some_vertex) as (v & Hv & Hbest).
      destruct (H v Hv) as (p & HP & Hp & Hbeyond). exists p. split; [easy|].
      assert (Hstop : forall sign w, Rabs sign = 1 -> 0 <= sign * <<c, place v>> -> in_polar Pi w ->
                sign * <<c, w>> <= sign * <<c, p>>).
      { intros sign w Hsign Hup Hw.
        enough (E : <<scale sign c, step w (-1) p>> <= 0) by (autorewrite with dot in E; lra).
        apply (stopping_rule D s basis (normal v)).
        - intros k Hk. destruct (closed v k Hv Hk) as (u & flip & Hu%Hbest & Hflip & Hedge).
          eexists. split; [apply Hedge|]. autorewrite with dot.
          assert (Rabs (flip * (sign * <<c, place u>>)) <= Rabs (sign * <<c, place v>>)) as E.
          { rewrite !Rabs_mult, Hsign, Hflip. lra. }
          rewrite (Rabs_pos_eq _ Hup), Rabs_le_iff in E. lra.
        - apply basis_spans, span_step; [apply Hw|easy].
        - intros k Hk. specialize (Hbeyond k w Hk Hw). rewrite dot_step_r. lra. }
      intros w Hw. destruct (Rle_lt_dec 0 <<c, place v>>).
      - specialize (Hstop 1 w Rabs_R1 ltac:(lra) Hw). split_Rabs; lra.
      - specialize (Hstop (-1) _ ltac:(clear; split_Rabs; lra) ltac:(lra) (polar_opposite Pi w Hw)).
        rewrite dot_scale_r in Hstop. split_Rabs; lra.
    Qed.
  End Pivoting.

  Theorem enclosure_covers r : 0 <= r -> encloses (fun p => r * norm D p <= 1) -> covers Pi r.
  Proof.
    intros Hr H. apply covers_intro. intros w Hw. destruct (H w) as (p & Hp & Hbound). specialize (Hbound w Hw).
    assert (Hshorter : norm D w <= norm D p).
    { rewrite <- norm_square in Hbound.
      generalize (cauchy_schwarz D w p) (norm_nonneg D w) (norm_nonneg D p). nra. }
    nra.
  Qed.

  (** The sum of the inliers that are tight at a dual point is largest on the polar there, and nowhere else. *)
  Lemma dual_point_exposed v : dual_point Pi v -> exists c, forall p, in_polar Pi p ->
    <<c, v>> <= <<c, p>> -> equal D v p.
  Proof.
    intros [Hv Hrigid]%dual_point_iff.
    set (x j := if marked Pi j then if Req_EM_T (correlation Pi v j) 1 then <<atom Pi j, v>> else 0 else 0).
    exists (combination N (atom Pi) x). intros p Hp Hhigh.
    rewrite !(dot_represents Pi x (combination _ _ _)) in Hhigh by easy.
    destruct (norm_cases D (step v (-1) p)) as [Hnonzero|[_ Hzero]]; [|intros i Hi%Hzero; unfold step in Hi; lra].
    apply Hrigid in Hnonzero; [easy|]. split; [apply span_step; [apply Hv|apply Hp]|]. intros k Hk Htight.
    rewrite dot_step_r. destruct (Req_dec <<atom Pi k, v>> <<atom Pi k, p>>) as [|Hne]; [lra|].
    destruct (Rle_not_lt _ _ Hhigh).
    assert (Hterm : forall j, inlier Pi j -> correlation Pi v j = 1 ->
              <<atom Pi j, v>> * <<atom Pi j, p>> <= <<atom Pi j, v>> * <<atom Pi j, v>>).
    { intros j Hj%(polar_elim Pi p j Hp). unfold correlation in *. clear - Hj. split_Rabs; nra. }
    apply sum_lt with k; [apply Hk| |]; unfold x.
    - rewrite (proj2 Hk). destruct Req_EM_T; [|easy]. destruct (Hterm k Hk Htight) as [|E]; [easy|].
      apply Rmult_eq_reg_l in E; [congruence|]. unfold correlation in Htight. clear - Htight. split_Rabs; lra.
    - intros j Hj. destruct (marked Pi j) eqn:?; [destruct Req_EM_T|]; [now apply Hterm|lra..].
  Qed.

  Theorem enclosure_dual_points t v :
    encloses (fun p => in_polar Pi p /\ cosines_below Pi t p) -> dual_point Pi v -> cosines_below Pi t v.
  Proof.
    intros H Hv. destruct (dual_point_exposed v Hv) as [c Hc], (H c) as (p & [Hp Hcosines] & Hbound).
    specialize (Hbound v (proj1 Hv)). intros k Hk%Hcosines. destruct (Rle_lt_dec 0 <<c, p>>).
    - assert (E : equal D v p) by (apply Hc; [easy|split_Rabs; lra]).
      unfold correlation. now rewrite (dot_equal _ _ _ _ E), (norm_equal _ _ _ E).
    - assert (E : equal D v (scale (-1) p))
        by (apply Hc; [now apply polar_opposite|rewrite dot_scale_r; split_Rabs; lra]).
      unfold correlation in *.
      rewrite (dot_equal _ _ _ _ E), (norm_equal _ _ _ E), dot_scale_r, norm_scale, Rabs_mult.
      replace (Rabs (-1)) with 1 by (clear; split_Rabs; lra). lra.
  Qed.

  (** Moved off the span, [p] has a correlation below 1 with every outlier. *)
  Definition extends p := exists w, same_shadow Pi p w /\ forall k, outlier Pi k -> correlation Pi w k < 1.

  Theorem enclosure_BP : encloses extends -> BP Pi.
  Proof.
    intros H. apply BP_intro. intros xi z Hxi Hz Hrep. destruct (H xi) as (p & (w & Hshadow & Hw) & Hbound).
    exists (outlier_max Pi w). split.
    - apply maximum_lt; [lra|]. intros k [? ?%negb_true_iff]. now apply Hw.
    - intros u Hu%Hbound. eapply Rle_trans; [apply Hu|]. rewrite dot_comm, Hshadow, dot_comm by easy.
      apply outlier_holder; auto using le_outlier_max.
  Qed.
End Enclosure.
