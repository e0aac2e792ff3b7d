(** * Verdicts that a few vectors prove

    These are all five failures, Theorem 14, the success of OMP, and the outliers' side of the PRC.  Comparisons are
    exact, so a tie is a failure like any other. *)

From Certify Require Export Atoms.

Section Witnesses.
  Context {T : tower} {A : atoms} {Tm : meaning T} {Pi : dictionary} {presented : presents Pi}.
  Local Notation D := (dimension Pi).
  Local Notation N := (size Pi).
  Local Notation "<< u , v >>" := (dot D u v).

  (** ** Theorem 14 *)

  Definition twice_M_less_1 :=
    Int (2 * fold_right (fun j m => if mark j then m + 1 else m) 0 (rev (seq 0 count)) - 1)%bigZ.

  Lemma value_twice_M_less_1 : value twice_M_less_1 = 2 * inlier_count Pi - 1.
  Proof.
    unfold twice_M_less_1, inlier_count. cbn [value_at]. rewrite real_sub, real_mul, count_eq. do 2 f_equal.
    induction N as [|n IH]; [easy|]. rewrite seq_S, rev_unit. cbn [fold_right sum Nat.add]. rewrite mark_eq, <- IH.
    destruct (marked Pi n); [apply real_add|ring].
  Qed.

  Lemma pair_product m j k : (j < N)%nat -> (k < N)%nat -> 0 < value m ->
    0 < value (mul (weight j) (weight k)) /\ Rabs (value (mul m (product k (raw j)))) =
    correlation Pi (atom Pi j) k * value m * value (mul (weight j) (weight k)).
  Proof.
    intros Hj Hk Hm. pose proof (weight_pos j Hj). pose proof (weight_pos k Hk). rewrite !value_mul. split; [nra|].
    rewrite Rabs_mult, abs_product by easy. unfold correlation.
    rewrite dot_raw, Rabs_mult, (Rabs_pos_eq (value m)), (Rabs_pos_eq (value (weight j))) by (easy || lra). ring.
  Qed.

  Definition theorem14_ok := let m := twice_M_less_1 in ltb zero m &&
    all_below count (fun j => eqb (square_norm (raw j)) (square (weight j)) &&
      all_below j (fun k => abs_ltb (mul m (product k (raw j))) (mul (weight j) (weight k)))).

  Theorem theorem14_holds : theorem14_ok = true -> unit_atoms Pi /\ Theorem14 Pi.
  Proof.
    intros [Hm%ltb_spec H]%andb_prop. rewrite count_eq in H. rewrite value_zero in Hm. split.
    - intros j Hj. pose proof (weight_pos j Hj). pose proof (all_below_spec _ _ j H Hj) as [E%eqb_spec _]%andb_prop.
      rewrite value_square_norm, value_square, (norm_equal _ _ _ (raw_eq j Hj)), norm_scale, Rabs_pos_eq in E
        by lra.
      apply Rmult_eq_reg_l with (value (weight j)); [|lra]. rewrite Rmult_1_r.
      apply Rsqr_inj; [apply Rmult_le_pos; auto using norm_nonneg, Rlt_le|lra|easy].
    - unfold Theorem14. rewrite <- value_twice_M_less_1.
      assert (Hpair : forall j k, (k < j < N)%nat -> correlation Pi (atom Pi j) k < 1 / value twice_M_less_1).
      { intros j k [Hk Hj]. pose proof (all_below_spec _ _ j H Hj) as [_ Hrow]%andb_prop.
        apply (all_below_spec _ _ k), abs_ltb_spec in Hrow; [|easy].
        destruct (pair_product twice_M_less_1 j k) as [Hpos E]; [lia|lia|easy|]. apply lt_div_iff; [easy|].
        apply (Rmult_lt_reg_r _ _ _ Hpos). lra. }
      assert (Hpos : 0 < 1 / value twice_M_less_1) by (apply lt_div_iff; lra).
      apply maximum_lt; [easy|]. intros j [Hj _]. apply maximum_lt; [easy|].
      intros k [Hk Hne%negb_true_iff%Nat.eqb_neq]. destruct (Nat.lt_ge_cases k j); [apply Hpair; lia|].
      unfold correlation. rewrite dot_comm. apply Hpair. lia.
  Qed.

  Definition close_pair_ok j k := let m := twice_M_less_1 in let x := mul m (product k (raw j)) in
    (k <? j)%nat && (j <? count)%nat && ltb zero m && leb (square (mul (weight j) (weight k))) (square x).

  Theorem theorem14_fails j k : close_pair_ok j k = true -> ~ Theorem14 Pi.
  Proof.
    intros (Hk%Nat.ltb_lt & Hj%Nat.ltb_lt & Hm%ltb_spec & H%leb_spec)%and4 Hsmall.
    rewrite count_eq in Hj. rewrite value_zero in Hm.
    rewrite !value_square, <- (Rabs_square (value (mul _ (product _ _)))) in H.
    apply le_of_squares in H; [|apply Rabs_pos].
    destruct (pair_product twice_M_less_1 j k) as [Hpos E]; [lia|lia|easy|].
    red in Hsmall. rewrite <- value_twice_M_less_1 in Hsmall.
    apply (Rle_lt_trans _ _ _ (le_coherence Pi j k Hj ltac:(lia) ltac:(lia))), lt_div_iff in Hsmall; [|easy].
    apply (Rmult_lt_compat_r _ _ _ Hpos) in Hsmall. lra.
  Qed.

  (** ** The outliers' projections onto the span *)

  Definition shadow_ok k p :=
    point_ok p && orthogonal_to inliers (add_multiple (expand (terms p)) (opp (divisor p)) (raw k)).

  Lemma shadow_spec k p : outlier Pi k -> shadow_ok k p = true -> 0 < value (divisor p) * value (weight k) /\
    forall v, in_span Pi v -> correlation Pi v k = Rabs <<entries (expand (terms p)),
      v>> / (value (divisor p) * value (weight k)).
  Proof.
    intros [Hk _] [[Hd _]%point_spec H]%andb_prop. pose proof (Rmult_lt_0_compat _ _ Hd (weight_pos k Hk)) as Hpos.
    split; [easy|]. intros v Hv.
    rewrite (same_shadow_intro Pi (entries _) (scale (value (divisor p) * value (weight k)) (atom Pi k)));
      [| |easy].
    - rewrite dot_scale_l, Rabs_mult, (Rabs_pos_eq (_ * _)) by lra. unfold correlation. field. split; nra.
    - intros j Hj. apply (orthogonal_to_spec _ _ j) in H; [|now apply in_inliers|apply Hj].
      rewrite dot_add_multiple, dot_raw, value_opp in H by easy. rewrite dot_scale_r. lra.
  Qed.

  (** Each projection is a combination of the inliers with an l1 norm below 1. *)
  Definition omp_ok shadows :=
    each outliers shadows (fun k p => shadow_ok k p && ltb (cost (terms p)) (mul (divisor p) (weight k))).

  Theorem omp_holds shadows : omp_ok shadows = true -> OMP Pi.
  Proof.
    intros H. apply OMP_intro. intros xi k Hxi Hnonzero Hk.
    destruct (each_spec _ k _ _ H (in_outliers k Hk)) as (p & [Hp Hcheap%ltb_spec]%andb_prop).
    rewrite value_mul in Hcheap.
    destruct (shadow_spec k p Hk Hp) as [Hpos ->]; [|easy]. apply div_lt_iff; [easy|].
    apply andb_prop in Hp as [[_ (x & Hx & Hrep & Hcost)%inlier_signal]%andb_prop _].
    eapply Rle_lt_trans; [now apply (weak_duality Pi x)|]. apply Rmult_lt_compat_l; [now apply best_inlier|lra].
  Qed.

  (** Each projection has a length of at most [t]. *)
  Definition short_shadows_ok t shadows := threshold_ok t && each outliers shadows (fun k p => shadow_ok k p &&
    leb (mul (bottom t) (square_norm (expand (terms p)))) (mul (top t) (square (mul (divisor p) (weight k))))).

  Theorem short_shadows t shadows v : short_shadows_ok t shadows = true ->
    in_span Pi v -> cosines_below Pi (level t) v.
  Proof.
    intros [(Hlevel & Hbottom & Htop)%level_spec H]%andb_prop Hv k Hk.
    destruct (each_spec _ k _ _ H (in_outliers k Hk)) as (p & [Hp Hshort%leb_spec]%andb_prop).
    destruct (shadow_spec k p Hk Hp) as [Hpos ->]; [|easy]. apply div_le_iff; [easy|].
    autorewrite with value in Hshort. rewrite value_square_norm, Htop in Hshort.
    assert (Hlength : norm D (entries (expand (terms p))) <= level t * (value (divisor p) * value (weight k))).
    { apply le_of_squares; [apply Rmult_le_pos; lra|]. apply (Rmult_le_reg_l _ _ _ Hbottom). lra. }
    eapply Rle_trans; [apply cauchy_schwarz|]. apply (Rmult_le_compat_r _ _ _ (norm_nonneg D v)) in Hlength. lra.
  Qed.

  (** ** Points of the polar *)

  Definition polar_ok p := let v := expand (terms p) in
    point_ok p && ltb zero (square_norm v) &&
      forallb (fun j => abs_leb (product j v) (mul (divisor p) (weight j))) inliers.

  Lemma polar_spec p : polar_ok p = true -> 0 < value (divisor p) /\ in_polar Pi (place p) /\ nonzero Pi (place p).
  Proof.
    intros ([Hd Hspan]%point_spec & Hnonzero%ltb_spec & H)%and3. split; [easy|split].
    - apply polar_intro; [easy|]. intros j Hj.
      apply (forallb_spec _ _ j), abs_leb_spec in H; [|now apply in_inliers].
      rewrite abs_product, value_mul in H by apply Hj. unfold place. rewrite correlation_divided by easy.
      apply div_le_iff, (Rmult_le_reg_l _ _ _ (weight_pos j (proj1 Hj))); lra.
    - unfold nonzero, place. rewrite norm_divided by easy. apply lt_div_iff; [easy|].
      rewrite value_square_norm, value_zero in Hnonzero.
      pose proof (norm_nonneg D (entries (expand (terms p)))). nra.
  Qed.

  (** A point of the polar of length at least 1 / t shows that the inradius is at most t. *)
  Definition far_point_ok t p := threshold_ok t && polar_ok p &&
    leb (mul (bottom t) (square (divisor p))) (mul (top t) (square_norm (expand (terms p)))).

  Theorem far_point t p : far_point_ok t p = true ->
    in_span Pi (place p) /\ nonzero Pi (place p) /\ forall r, covers Pi r -> r <= level t.
  Proof.
    intros ((Hlevel & Hbottom & Htop)%level_spec & (Hd & [Hspan Hmax] & Hnonzero)%polar_spec & H%leb_spec)%and3.
    do 2 (split; [easy|]). intros r Hr. specialize (Hr _ Hspan). apply (Rmult_le_reg_r _ _ _ Hnonzero).
    enough (1 <= level t * norm D (place p)) by lra. unfold place, Rdiv. rewrite norm_divided by easy.
    unfold Rdiv. rewrite <- Rmult_assoc. apply le_div_iff; [easy|].
    autorewrite with value in H. rewrite value_square_norm, Htop in H.
    apply le_of_squares; [auto using Rmult_le_pos, norm_nonneg|]. apply (Rmult_le_reg_l _ _ _ Hbottom). lra.
  Qed.

  (** ** The PRC and the DRC fail: some outlier has a cosine of at least t, and the inradius is at most t *)

  Definition close_ok t k p := let v := expand (terms p) in
    is_outlier k && point_ok p && ltb zero (square_norm v) &&
    leb (mul (mul (top t) (square (weight k))) (square_norm v)) (mul (bottom t) (square (product k v))).

  Lemma condition_fails (X : vector -> Prop) t far k p :
    far_point_ok t far = true -> close_ok t k p = true -> X (place p) -> ~ recovery_condition Pi X.
  Proof.
    intros Hfar (Hk%is_outlier_iff & [Hd Hspan]%point_spec & Hlength%ltb_spec & H%leb_spec)%and4 HX Hcondition.
    destruct (far_point t far Hfar) as (_ & _ & Hupper).
    apply andb_prop in Hfar as [[(Hlevel & Hbottom & Htop)%level_spec _]%andb_prop _].
    rewrite !value_mul, square_product, value_square, Htop in H by apply Hk.
    rewrite value_square_norm, value_zero in *.
    set (v := entries (expand (terms p))) in *.
    assert (Hv : 0 < norm D v) by (pose proof (norm_nonneg D v); clear H; nra).
    assert (Hnonzero : nonzero Pi (place p)).
    { unfold nonzero, place. rewrite norm_divided by easy. apply lt_div_iff; fold v; lra. }
    assert (Hclose : level t * norm D v <= correlation Pi v k).
    { pose proof (weight_pos k (proj1 Hk)) as Hweight. apply (Rmult_le_reg_l _ _ _ Hweight).
      apply le_of_squares; [apply Rmult_le_pos; [lra|apply Rabs_pos]|]. apply (Rmult_le_reg_l _ _ _ Hbottom). lra. }
    apply (condition_elim Pi X (place p)) in Hcondition as (mu & r & Hgap & Hcosines & Hr%Hupper); auto.
    - specialize (Hcosines _ HX k Hk). unfold place in Hcosines.
      rewrite norm_divided, correlation_divided in Hcosines by easy.
      rewrite div_le_iff in Hcosines by easy. fold v in Hcosines.
      replace (_ * value (divisor p)) with (mu * norm D v) in Hcosines by (field; lra). clear H Htop. nra.
    - intros Hnone. now apply (Hnone (place p)).
  Qed.

  Theorem prc_fails t far k p : far_point_ok t far && close_ok t k p = true -> ~ PRC Pi.
  Proof.
    intros [Hfar Hclose]%andb_prop. apply (condition_fails _ t far k p Hfar Hclose).
    now apply andb_prop in Hclose as [(_ & ?%point_spec & _)%and3 _].
  Qed.

  (** The inliers [cell] are tight at [p], and they span. *)
  Definition dual_point_ok p cell spanning := let v := expand (terms p) in
    polar_ok p && spans_ok cell spanning &&
    forallb (fun j => is_inlier j && eqb (square (product j v)) (square (mul (divisor p) (weight j)))) cell.

  Lemma dual_point_spec p cell spanning : dual_point_ok p cell spanning = true -> dual_point Pi (place p).
  Proof.
    intros ((Hd & Hpolar & _)%polar_spec & Hspans%spans_sound & H)%and3. apply dual_point_iff. split; [easy|].
    intros e [He Htangent] Hnonzero. red in Hnonzero.
    enough (E : <<e, e>> = 0) by (rewrite <- norm_square in E; nra).
    apply (orthogonal_to_span cell); auto. intros j [Hj%is_inlier_iff E%eqb_spec]%(forallb_spec _ _ j H)%andb_prop.
    rewrite dot_raw, dot_comm, Htangent; [ring|easy| |apply Hj]. pose proof (weight_pos j (proj1 Hj)) as Hweight.
    rewrite square_product, value_square, value_mul in E by apply Hj.
    apply Rsqr_inj in E; [|apply Rmult_le_pos; [lra|apply Rabs_pos]|apply Rmult_le_pos; lra].
    rewrite (Rmult_comm (value (divisor p))) in E. apply Rmult_eq_reg_l in E; [|lra].
    unfold place. rewrite correlation_divided, E by easy. field. lra.
  Qed.

  Theorem drc_fails t far k p cell spanning :
    far_point_ok t far && close_ok t k p && dual_point_ok p cell spanning = true -> ~ DRC Pi.
  Proof. intros (Hfar & Hclose & ?%dual_point_spec)%and3. now apply (condition_fails _ t far k p). Qed.

  (** ** OMP fails: at a point of the polar, some outlier has a correlation of at least 1 *)

  Definition fools_omp_ok k p := is_outlier k && polar_ok p &&
    leb (mul (divisor p) (weight k)) (product k (expand (terms p))).

  Theorem omp_fails k p : fools_omp_ok k p = true -> ~ OMP Pi.
  Proof.
    intros (Hk%is_outlier_iff & (Hd & [Hspan Hmax] & Hnonzero)%polar_spec & H%leb_spec)%and3 Homp%OMP_elim.
    specialize (Homp _ k Hspan Hnonzero Hk). enough (1 <= correlation Pi (place p) k) by lra.
    unfold place. rewrite correlation_divided by easy.
    apply le_div_iff, (Rmult_le_reg_l _ _ _ (weight_pos k (proj1 Hk))); [easy|].
    rewrite <- abs_product by apply Hk. eapply Rle_trans, Rle_abs. rewrite value_mul in H. lra.
  Qed.

  (** ** Basis pursuit fails: the signals [inside] and [outside] are equal, and [p] shows that no inliers cost less *)

  Definition fools_bp_ok inside outside p := let xi := expand outside in
    uses_only is_inlier inside && uses_only is_outlier outside && polar_ok p &&
    eqb (square_norm (add_multiple xi (opp one) (expand inside))) zero &&
    ltb zero (cost outside) && leb (mul (divisor p) (cost outside)) (inner width xi (expand (terms p))).

  Theorem bp_fails inside outside p : fools_bp_ok inside outside p = true -> ~ BP Pi.
  Proof.
    intros (Hspan%signal_in_span & (z & Hz & Hrep & Hcost)%outlier_signal &
      (Hd & [_ Hmax] & _)%polar_spec & Hsame%eqb_spec & Hpos%ltb_spec & Hdear%leb_spec)%and6 Hbp.
    rewrite value_square_norm, norm_square, value_zero in *. rewrite value_mul, value_inner, width_eq in Hdear.
    set (xi := entries (expand outside)) in *.
    assert (Hxi : in_span Pi xi).
    { eapply span_equal, Hspan. intros i Hi. generalize (dot_definite _ _ (Req_le _ _ Hsame) i Hi).
      rewrite entries_add_multiple. unfold step, xi. autorewrite with value. lra. }
    assert (Hhigh : value (cost outside) <= <<xi, place p>>).
    { unfold place. rewrite dot_scale_r, Rmult_comm. apply le_div_iff; lra. }
    destruct (Rle_lt_dec (l1 Pi z) 0)
      as [Hzero|Hsome]; [|pose proof (BP_elim Pi xi z _ Hbp Hxi Hz Hrep Hsome Hmax); lra].
    rewrite (dot_represents Pi z _ _ Hrep), sum_zero in Hhigh; [lra|].
    intros j Hj. rewrite (l1_zero Pi z j) by easy. ring.
  Qed.

  (** ** Basis pursuit succeeds if the outliers' span meets the inliers' only at 0

      For each inlier, the evidence is a vector with a multiple of its projection, orthogonal to all the outliers. *)

  Definition disjoint_ok (evidence : list (number * list number)) := each inliers evidence (fun j '(e, w) =>
    ltb zero e && orthogonal_to outliers w && orthogonal_to inliers (add_multiple w (opp e) (raw j))).

  Theorem bp_holds_disjoint evidence : disjoint_ok evidence = true -> BP Pi.
  Proof.
    intros H. apply BP_intro. intros xi z Hxi Hz Hrep. exists 0. split; [lra|]. intros v [Hv _].
    rewrite (same_shadow_intro Pi xi (scale 0 xi)), dot_scale_l; [lra| |easy]. intros j Hj. rewrite dot_scale_r.
    destruct (each_spec _ j _ _ H (in_inliers j Hj)) as ([e w] & (He%ltb_spec & Hout & Hin)%and3).
    assert (Hzero : Rabs <<xi, entries w>> <= 0 * l1 Pi z).
    { apply outlier_holder; auto. intros k Hk. unfold correlation.
      rewrite (orthogonal_to_spec _ _ k Hout (in_outliers k Hk) (proj1 Hk)), Rabs_R0. lra. }
    rewrite dot_comm, (same_shadow_intro Pi (entries w) (scale (value e * value (weight j)) (atom Pi j))) in Hzero;
      [| |easy].
    - rewrite dot_scale_l, Rmult_0_l, Rabs_le_iff in Hzero. rewrite value_zero in He.
      pose proof (Rmult_lt_0_compat _ _ He (weight_pos j (proj1 Hj))). nra.
    - intros l Hl. apply (orthogonal_to_spec _ _ l) in Hin; [|now apply in_inliers|apply Hl].
      rewrite dot_add_multiple, dot_raw, value_opp in Hin by apply Hj. rewrite dot_scale_r. lra.
  Qed.
End Witnesses.
